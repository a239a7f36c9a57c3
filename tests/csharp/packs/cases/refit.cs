using System.Threading.Tasks;
using Refit;

public class User { public string Name { get; set; } }

public interface IUsers
{
    [Get("/users/{id}")] Task<User> Find(int id);
    [Post("/users")] Task Add([Body] User user);
    Task Plain();
}

public interface ICrud<T> { [Delete("/{id}")] Task<ApiResponse<T>> Remove(int id); }

public class Callers(IUsers users, ICrud<User> crud)
{
    public async Task<string> Name() => (await users.Find(1)).Name; // expect impure io:network
    public Task Add() => users.Add(new User()); // expect impure io:network
    public Task Remove() => crud.Remove(1); // expect impure io:network
    public Task Plain() => users.Plain(); // expect unknown
}
