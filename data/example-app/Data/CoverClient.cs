namespace Lending.Data;

public class CoverClient(HttpClient http)
{
    public Task<byte[]> Fetch(string isbn) =>
        http.GetByteArrayAsync($"https://covers.example/{isbn}.jpg");
}
