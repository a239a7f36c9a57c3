using System.Collections.Generic;
using Microsoft.EntityFrameworkCore;
using Newtonsoft.Json;

public interface IOwned { Person Owner { get; } }
public class Person { public virtual List<Pet> Pets { get; set; } public virtual string Name { get; set; } public Person Friend { get; set; } }
public class Pet : IOwned { public virtual Person Owner { get; set; } }
public class Unmapped { public virtual Person Person { get; set; } }
public class Note { public string Text { get; set; } }

public class People : DbContext
{
    public DbSet<Person> All { get; set; }
    protected override void OnConfiguring(DbContextOptionsBuilder options) => options.UseLazyLoadingProxies();
}

public static class Configured
{
    public static int Collection(Person person) => person.Pets.Count; // expect impure io:database
    public static Person Reference(Pet pet) => pet.Owner; // expect impure io:database
    public static Person Contract(IOwned owned) => owned.Owner; // expect impure io:database
    public static string Scalar(Person person) => person.Name; // expect pure
    public static Person NotVirtual(Person person) => person.Friend; // expect pure
    public static Person NoEntity(Unmapped holder) => holder.Person; // expect pure
    public static object NoProxy() => new Person().Pets; // expect pure

    public static void Configure(JsonSerializerSettings settings) => JsonConvert.DefaultSettings = () => settings;
    public static string Write(Note note) => JsonConvert.SerializeObject(note); // expect unknown reads-static
    public static Note Read(string text) => JsonConvert.DeserializeObject<Note>(text); // expect unknown
    public static string Other(Note note) => System.Text.Json.JsonSerializer.Serialize(note); // expect pure
}
