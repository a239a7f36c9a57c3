using System.Collections.Generic;
using System.IO;
using System.Text.Json;
using Newtonsoft.Json;

public class Plain { public int Size { get; set; } }
public class Wider : Plain { public string Name { get; set; } }
public class Animal { public int Legs { get; set; } }
public class Dog : Animal { static int barks; public int Barks => barks++; }
public class Crate { public int Size { get; set; } }
public class Kennel : Crate { public Dog Dog { get; set; } }

public static class Serializers
{
    public static string Harmless(Plain plain) => JsonConvert.SerializeObject(plain); // expect pure
    public static string Subclass(Animal animal) => JsonConvert.SerializeObject(animal); // expect impure writes-static
    public static string Elements(List<Animal> animals) => JsonConvert.SerializeObject(animals); // expect impure writes-static
    public static string Within(Crate crate) => JsonConvert.SerializeObject(crate); // expect not-pure
    public static string Declared(Animal animal) => System.Text.Json.JsonSerializer.Serialize(animal); // expect pure
    public static string Boxed(Animal animal) => System.Text.Json.JsonSerializer.Serialize<object>(animal); // expect not-pure
    public static string Getter(Dog dog) => System.Text.Json.JsonSerializer.Serialize(dog); // expect impure writes-static
    public static Plain Read(string text) => System.Text.Json.JsonSerializer.Deserialize<Plain>(text); // expect pure
    public static Plain Streamed(Stream stream) => System.Text.Json.JsonSerializer.Deserialize<Plain>(stream); // expect impure writes-argument
    public static Plain Converted(string text, JsonSerializerOptions options) => System.Text.Json.JsonSerializer.Deserialize<Plain>(text, options); // expect unknown
}
