// An unlit trail with its fade. It has not been run in Unity. MIT licence.
Shader "Trailbench/Trail"
{
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        [Enum(Alpha, 10, Additive, 1)] _DstBlend ("Blending", Float) = 10
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" }
        Blend SrcAlpha [_DstBlend]
        Cull Off
        ZWrite Off
        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            struct Given { float4 position : POSITION; float4 colour : COLOR; float2 uv : TEXCOORD0; };
            struct Shaded { float4 position : SV_POSITION; float4 colour : COLOR; float2 uv : TEXCOORD0; };

            Shaded vert(Given given)
            {
                Shaded shaded;
                shaded.position = UnityObjectToClipPos(given.position);
                shaded.colour = given.colour;
                // A v of 0 is the top of the picture, which Unity has at 1.
                shaded.uv = float2(given.uv.x, 1 - given.uv.y);
                return shaded;
            }

            float4 frag(Shaded shaded) : SV_Target
            {
                #ifndef UNITY_COLORSPACE_GAMMA
                shaded.colour.rgb = GammaToLinearSpace(shaded.colour.rgb);
                #endif
                return tex2D(_MainTex, shaded.uv) * shaded.colour;
            }
            ENDCG
        }
    }
    // For its shadow.
    Fallback "Legacy Shaders/VertexLit"
}
