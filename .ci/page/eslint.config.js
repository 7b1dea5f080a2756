import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["reports/**"], languageOptions: { globals: globals.browser } },
  { files: [".ci/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
