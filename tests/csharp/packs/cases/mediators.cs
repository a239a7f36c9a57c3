using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using MediatR;
using MediatR.Pipeline;
using Microsoft.Extensions.DependencyInjection;

public interface IAudited { }
public record Double(int N) : IRequest<int>;
public record Print(string Text) : IRequest;
public record Audited : IRequest<int>, IAudited;
public record Orphan : IRequest<int>;
public record Count : IRequest<int>;
public class Fill : IRequest { public int N; }
public record Wrapped<T>(T Inner) : IRequest<bool>;
public record Lines : IStreamRequest<string>;
public abstract record Event : INotification;
public record Opened : Event;
public record Closed : Event;

public class Handlers : IRequestHandler<Double, int>, IRequestHandler<Print>, IRequestHandler<Audited, int>,
    IRequestHandler<Count, int>, IRequestHandler<Fill>, IStreamRequestHandler<Lines, string>
{
    int count;
    public Task<int> Handle(Double request, CancellationToken token) => Task.FromResult(request.N * 2);
    public async Task Handle(Print request, CancellationToken token) => Console.WriteLine(request.Text);
    public Task<int> Handle(Audited request, CancellationToken token) => Task.FromResult(0);
    public Task<int> Handle(Count request, CancellationToken token) => Task.FromResult(count++);
    public async Task Handle(Fill request, CancellationToken token) => request.N = 1;
    public IAsyncEnumerable<string> Handle(Lines request, CancellationToken token) => File.ReadLinesAsync("a");
}

public class Unwrapping<T> : IRequestHandler<Wrapped<T>, bool> where T : IAudited
{
    public Task<bool> Handle(Wrapped<T> request, CancellationToken token) => Task.FromResult(File.Exists("a"));
}

public class Passing<TRequest, TResponse> : IPipelineBehavior<TRequest, TResponse>
{
    public async Task<TResponse> Handle(TRequest request, RequestHandlerDelegate<TResponse> next, CancellationToken token) => await next(); // expect conditional
}

public class Auditing<TRequest> : IRequestPreProcessor<TRequest> where TRequest : IAudited
{
    static int audits;
    public async Task Process(TRequest request, CancellationToken token) => audits++;
}

public class OnOpened : INotificationHandler<Opened> { public async Task Handle(Opened e, CancellationToken token) => File.Delete("a"); }
public class OnClosed : NotificationHandler<Closed> { protected override void Handle(Closed e) => Console.Beep(); }
public class OnAny : INotificationHandler<Event> { public Task Handle(Event e, CancellationToken token) => Task.Delay(1); }

public class Callers(IMediator mediator, ISender sender)
{
    public Task<int> Pure() => sender.Send(new Double(1)); // expect pure
    public Task Prints() => mediator.Send(new Print("a")); // expect impure io:console no-writes-static
    public Task Staged() => mediator.Send(new Audited()); // expect impure writes-static no-io
    public Task Unhandled() => mediator.Send(new Orphan()); // expect unknown
    public Task State() => mediator.Send(new Count()); // expect impure writes-this
    public Task Message(Fill fill) => mediator.Send(fill); // expect impure writes-argument
    public Task OwnMessage() => mediator.Send(new Fill()); // expect pure
    public Task AnyNumber(IRequest<int> request) => mediator.Send(request); // expect impure writes-static no-io
    public Task Anything(object request) => mediator.Send(request); // expect impure writes-static io:console
    public Task Generic() => mediator.Send(new Wrapped<Audited>(null)); // expect impure io:file
    public Task Forward<T>(T request) where T : IRequest => mediator.Send(request); // expect impure io:console
    public Task Forwarded() => Forward(new Fill()); // expect pure
    public object Stream() => mediator.CreateStream(new Lines()); // expect impure io:file
    public Task Open() => mediator.Publish(new Opened()); // expect impure io:file io:wait no-io:console
    public Task Base(Event e) => mediator.Publish(e); // expect impure io:file io:wait io:console
    public static Task Direct(IRequestHandler<Orphan, int> handler) => handler.Handle(new Orphan(), default); // expect unknown
}

public static class Registration
{
    public static void Add(IServiceCollection services)
    {
        services.AddMediatR(options => options.AddOpenBehavior(typeof(Passing<,>)));
        services.AddTransient(typeof(IPipelineBehavior<,>), typeof(RequestPreProcessorBehavior<,>));
    }
}
