import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["reports/**"], languageOptions: { globals: globals.browser } },
  { files: ["benches/**"], languageOptions: { globals: globals.node } },
  { files: ["algorithms/bindings/js/**"], languageOptions: { globals: globals.browser } },
  { files: [".ci/**", "algorithms/bindings/tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
