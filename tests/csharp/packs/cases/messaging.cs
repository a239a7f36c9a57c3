namespace Cases.Mqtt
{
    using MQTTnet;

    class C
    {
        object Message() => new MqttApplicationMessageBuilder().WithTopic("a").Build(); // expect pure
        object Publish(IMqttClient c, MqttApplicationMessage m) => c.PublishAsync(m); // expect impure io:network
        void Retitle(MqttApplicationMessageBuilder b) => b.WithTopic("a"); // expect impure writes-argument
    }
}

namespace Cases.Nats
{
    using NATS.Client;

    class C
    {
        string Subject(Msg m) => m.Subject; // expect pure
        void Publish(IConnection c, byte[] data) => c.Publish("a", data); // expect impure io:network
        void Edit(Msg m) => m.Data[0] = 1; // expect impure writes-argument
    }
}

namespace Cases.Buses
{
    using NServiceBus;

    class C
    {
        string Id(IMessageHandlerContext c) => c.MessageId; // expect pure
        object Send(IMessageSession s, object message) => s.Send(message); // expect impure io:network
    }
}

namespace Cases.Schedules
{
    using Quartz;

    class C
    {
        object Trigger() => TriggerBuilder.Create().WithIdentity("a"); // expect pure nondeterministic:clock
        object Start(IScheduler s) => s.Start(); // expect impure io:other
        void Put(JobDataMap map) => map.Put("a", 1); // expect impure writes-argument
    }
}

namespace Cases.Rest
{
    using RestSharp;

    class C
    {
        object Request() => new RestRequest("a").AddHeader("b", "c"); // expect pure
        object Execute(RestClient c, RestRequest r) => c.Execute(r); // expect impure io:network
        void Sign(RestRequest r) => r.AddHeader("b", "c"); // expect impure writes-argument
    }
}

namespace Cases.Mail
{
    using SendGrid;
    using SendGrid.Helpers.Mail;

    class C
    {
        object Draft() => new SendGridMessage { Subject = "a" }; // expect pure
        object Send(ISendGridClient c, SendGridMessage m) => c.SendEmailAsync(m); // expect impure io:network
    }
}

namespace Cases.Smtp
{
    using MailKit.Net.Smtp;

    class C
    {
        void Connect(SmtpClient c) => c.Connect("a", 25); // expect impure io:network
    }
}

namespace Cases.Texts
{
    using Twilio.Rest.Api.V2010.Account;
    using Twilio.Types;

    class C
    {
        object Number(string digits) => new PhoneNumber(digits); // expect pure
        object Send(CreateMessageOptions options) => MessageResource.Create(options); // expect impure io:network
    }
}

namespace Cases.Hubs
{
    using Microsoft.AspNetCore.SignalR.Client;

    class C
    {
        string Id(HubConnection c) => c.ConnectionId; // expect pure
    }
}
