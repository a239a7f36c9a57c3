using System.Collections;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.UI;

public class Health : MonoBehaviour { public int Points; }

public class Player : MonoBehaviour
{
    public Renderer skin;
    public MeshFilter filter;
    public Text label;
    Vector3 heading;

    public static Vector3 Middle(Vector3 a, Vector3 b) => (a + b) * 0.5f; // expect pure strict=pure
    public static float Flat(Vector3 a) { a.y = 0; a.Normalize(); return Mathf.Clamp01(a.magnitude * Mathf.PI); } // expect pure strict=pure
    public static Vector2 Turned(Vector2 v) => Quaternion.Euler(0, 0, 90) * v; // expect pure strict=pure
    public static Color32 Faded(Color c) => Color.Lerp(c, Color.clear, 0.5f); // expect pure strict=pure
    public void Level() => heading.y = 0; // expect impure writes-this no-io
    public void Unit() => heading.Normalize(); // expect impure writes-this no-io
    public void Reset() => heading.Set(0, 0, 0); // expect impure writes-this
    public Vector3 Ease() => Vector3.SmoothDamp(Vector3.zero, Vector3.one, ref heading, 1); // expect impure writes-this

    public bool HasSkin() => skin.material != null; // expect impure io
    public int Skins() => skin.materials.Length; // expect impure io
    public int Corners() => filter.mesh.vertexCount; // expect impure io
    public bool Shares() => skin.sharedMaterial != null && filter.sharedMesh; // expect pure

    public float Height() => transform.position.y; // expect pure deterministic=impure
    public void Step() => transform.position += heading * Time.deltaTime; // expect impure io
    public void Spin() => transform.Rotate(0, 1, 0); // expect impure io
    public void Show() => label.text = "a"; // expect impure io
    public int Points() => GetComponent<Health>().Points; // expect pure
    public void Hurt() => GetComponent<Health>().Points--; // expect impure writes-this
    public void HurtAll() { foreach (var h in GetComponents<Health>()) h.Points--; } // expect impure
    public static void HurtAny() => FindObjectOfType<Health>().Points--; // expect impure writes-static
    public static void HurtNamed() => GameObject.Find("a").GetComponent<Health>().Points--; // expect impure writes-static
    public void HurtListed() { var all = new List<Health>(); GetComponents(all); all[0].Points--; } // expect not-pure
    public void HurtIf() { if (TryGetComponent(out Health h)) h.Points--; } // expect not-pure
    public static void Shoot(Ray r) { if (Physics.Raycast(r, out RaycastHit hit)) hit.collider.GetComponent<Health>().Points--; } // expect not-pure
    public static object Spawn() => new GameObject("a"); // expect impure io
    public void Die() => Destroy(gameObject); // expect impure io
    public IEnumerator Wait() { yield return new WaitForSeconds(1); } // expect pure

    public static void Say() => Debug.Log("a"); // expect impure logs
    public static float Now() => Time.time; // expect pure nondeterministic
    public static int Roll() => Random.Range(1, 7); // expect impure nondeterministic writes-static
    public static bool Jumps() => Input.GetKeyDown(KeyCode.Space); // expect pure nondeterministic
    public static int Saved() => PlayerPrefs.GetInt("a"); // expect impure io
    public static object Asset() => Resources.Load<Texture2D>("a"); // expect impure io
}

public static class Burst
{
    public static float Reach(Unity.Mathematics.float3 a) => Unity.Mathematics.math.length(a * 2f + a); // expect pure strict=pure
    public static void Tune(UnityEditor.SerializedObject o) => o.FindProperty("a").intValue = 1; // expect impure writes-argument
}
