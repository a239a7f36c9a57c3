using System.Collections.Generic;
using UnityEngine;

class Player : MonoBehaviour
{
    static Player instance, made;
    Rigidbody body;
    Camera view;
    Renderer skin;
    Collider shape;
    Vendor.Tween tween;
    Vendor.Pool pool;
    Vendor.Buffer buffer;
    Mesh mesh;
    int layer = -1, frame, level, cachedLevel, loads, next;
    string title;
    Vector3 centre;
    Transform[] bones = new Transform[0];
    readonly List<Transform> markers = new();
    readonly Queue<int> waves = new();
    Node cursor, last;

    class Node { public Node Next; }

    static Player Instance { get { if (!instance) instance = FindObjectOfType<Player>(); return instance; } }
    static Player Made
    {
        get
        {
            if (made == null) { made = new GameObject("p").AddComponent<Player>(); DontDestroyOnLoad(made); }
            return made;
        }
    }
    Rigidbody Body => body ? body : body = GetComponent<Rigidbody>();
    Camera View => view = view != null ? view : Camera.main;
    Renderer Skin { get { if (skin) return skin; skin = GetComponent<Renderer>(); return skin; } }
    Collider Shape { get { if (!shape) TryGetComponent(out shape); return shape; } }
    Vendor.Tween Tween { get { if (!tween) tween = GetComponent<Vendor.Tween>(); return tween; } }
    Vendor.Pool Pool { get { if (pool == null || pool.Equals(null)) pool = Vendor.Pool.Make(); return pool; } }
    Vendor.Buffer Buffer { get { if (!buffer.IsCreated) buffer = new Vendor.Buffer(4); return buffer; } }
    int Layer { get { if (layer < 0) layer = LayerMask.NameToLayer("a"); return layer; } }
    Transform[] Bones { get { if (bones.Length == 0) bones = GetComponentsInChildren<Transform>(); return bones; } }
    int Markers { get { if (markers.Count == 0) FindMarkers(); return markers.Count; } }
    Mesh Mesh { get { if (mesh == null) Load(); return mesh; } }
    string Title { get { if (level != cachedLevel) { title = "L" + level; cachedLevel = level; } return title; } }
    Vector3 Centre
    {
        get
        {
            if (frame == Time.frameCount) return centre;
            frame = Time.frameCount;
            return centre = transform.position;
        }
    }

    int Wave => waves.Count > 0 ? waves.Dequeue() : 0; // expect PUR004
    int Id { get { if (mesh == null) Load(); return ++next; } } // expect PUR004 writes Player.next
    Node Step { get { if (cursor != last) cursor = cursor.Next; return cursor; } } // expect PUR004
    int Grown { get { if (markers.Count < 9) markers.Add(null); return markers.Count; } } // expect PUR004

    void FindMarkers() { markers.Clear(); foreach (var bone in bones) markers.Add(bone); }
    void Load() { loads = 1; Build(); }
    void Build() => mesh = new Mesh();
    void Reset() { instance = made = null; body = null; view = null; skin = null; shape = null; layer = level = -1; }
}
