using System.IO.Abstractions;
using System.Threading.Tasks;
using Azure.Messaging.ServiceBus;
using Azure.Storage.Blobs;
using Confluent.Kafka;
using Flurl.Http;
using Google.Protobuf.Collections;
using Grpc.Core;
using Hangfire;
using HtmlAgilityPack;
using MassTransit;
using MimeKit;
using NodaTime;
using RabbitMQ.Client;
using StackExchange.Redis;
using Stripe;

public class Clients
{
    public Task Blob(BlobServiceClient s) => s.GetBlobContainerClient("a").GetBlobClient("b").DeleteAsync(); // expect impure io:network
    public object Handle(BlobContainerClient c) => c.GetBlobClient("b"); // expect pure
    public Task Bus(ServiceBusClient c) => c.CreateSender("q").SendMessageAsync(new ServiceBusMessage("a")); // expect impure io:network
    public void Rabbit(IConnection c) => c.CreateModel().BasicAck(1, false); // expect impure io:network
    public void Kafka(IProducer<string, string> p) => p.Produce("t", new Message<string, string> { Key = "a" }); // expect impure io:network
    public Task Publish(IPublishEndpoint e) => e.Publish(new object()); // expect impure io:network
    public void Edit(ConsumeContext<int[]> c) => c.Message[0] = 1; // expect impure writes-argument
    public async Task<string> Cached(IConnectionMultiplexer r) => await r.GetDatabase().StringGetAsync("a"); // expect impure io:database
    public void Store(IDatabase d) => d.StringSet("a", 1); // expect impure io:database
    public RedisKey Key(string id) => "a" + id; // expect pure
    public Task Reply(IServerStreamWriter<string> w) => w.WriteAsync("a"); // expect impure io:network
    public void Refuse() => throw new RpcException(new Status(StatusCode.NotFound, "a")); // expect pure throws
    public void Repeat(RepeatedField<int> r) => r.Add(1); // expect impure writes-argument
    public void Later() => BackgroundJob.Enqueue(() => Refuse()); // expect impure io:database
    public object Pay() => new PaymentIntentService().Create(new PaymentIntentCreateOptions { Amount = 1 }); // expect impure io:network
    public object Options() => new PaymentIntentCreateOptions { Amount = 1 }; // expect pure
    public Task Fetch(string url) => url.WithHeader("a", 1).GetStringAsync(); // expect impure io:network
    public object Mail(string to) { var m = new MimeMessage(); m.To.Add(MailboxAddress.Parse(to)); return m; } // expect pure
    public void Address(MimeMessage m) => m.To.Clear(); // expect impure writes-argument
    public bool There(IFileSystem f) => f.File.Exists("a"); // expect impure io:file
    public string Joined(IFileSystem f) => f.Path.Combine("a", "b"); // expect pure
    public string Title(string html) { var d = new HtmlDocument(); d.LoadHtml(html); return d.DocumentNode.SelectSingleNode("//h1").InnerText; } // expect pure
    public void Strip(HtmlNode n) { foreach (var c in n.SelectNodes("//a")) c.Remove(); } // expect impure writes-argument
    public object Now(IClock c) => c.GetCurrentInstant().InUtc().Date.PlusDays(1); // expect pure nondeterministic:clock
    public string Hash(string s) => BCrypt.Net.BCrypt.HashPassword(s); // expect pure nondeterministic:random
}
