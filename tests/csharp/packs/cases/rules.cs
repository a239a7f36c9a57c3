using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using Ardalis.GuardClauses;
using Ardalis.Result;
using AutoMapper;
using FluentValidation;
using Polly;

public class Person { public string Name { get; set; } public int Age { get; set; } public List<Person> Children { get; set; } }
public class Card { public string Title { get; set; } }

public class Cards : Profile
{
    public Cards() => CreateMap<Person, Card>().ForMember(c => c.Title, o => o.MapFrom(p => p.Name)).AfterMap((p, c) => Console.Beep()).ReverseMap(); // expect pure
    public Cards(int n) => CreateMap<Person, Card>().ForMember(c => c.Title, o => Console.Beep()); // expect impure io
}

public class Titles : IValueResolver<Card, Person, string>
{
    public string Resolve(Card c, Person p, string old, ResolutionContext context) => File.ReadAllText(c.Title);
}

public static class OwnRules
{
    public static IRuleBuilderOptions<T, string> Word<T>(this IRuleBuilder<T, string> rule) => rule.NotEmpty().Matches("^a"); // expect impure writes-argument
}

public class People : AbstractValidator<Person>
{
    public People() => RuleFor(p => p.Name).NotEmpty().MaximumLength(9).Must(File.Exists).WithMessage("a").When(p => p.Age > 1); // expect pure
    public People(int n) => When(p => File.Exists(p.Name), () => RuleFor(p => p.Age).GreaterThan(n)).Otherwise(() => { }); // expect pure
    public People(string s) => RuleFor(p => p.Name).Word().WithMessage(s); // expect pure
    public People(bool b) => RuleForEach(p => p.Children).ChildRules(c => c.RuleFor(p => p.Age).NotNull()); // expect pure
    public People(char c) => When(p => true, () => Console.Beep()); // expect impure io
    public void More() => RuleFor(p => p.Age).NotNull(); // expect impure writes-this
}

public class Uses(IMapper mapper, IValidator<Person> validator, ResiliencePipeline pipeline)
{
    public Card Map(Person p) => mapper.Map<Card>(p); // expect unknown
    public Person Resolved(Card c) => mapper.Map<Person>(c); // expect impure io
    public void Onto(Person p, Card c) => mapper.Map(p, c); // expect impure writes-argument
    public bool Valid(Person p) => validator.Validate(p).IsValid; // expect unknown
    public bool Own(Person p) => new People().Validate(p).IsValid; // expect not-pure

    public object Built() => Policy.Handle<IOException>().WaitAndRetryAsync(3, n => TimeSpan.Zero, (e, t) => Console.Beep()); // expect pure
    public void Retried() => Policy.Handle<IOException>().Retry(3).Execute(() => File.Delete("a")); // expect impure io
    public int Quiet() => Policy.Handle<IOException>().Retry(3).Execute(() => 1); // expect unknown
    public async Task Piped() => await pipeline.ExecuteAsync(async t => await File.ReadAllTextAsync("a", t)); // expect impure io

    public string Guarded(string s) => Guard.Against.NullOrEmpty(s, nameof(s)); // expect pure throws
    public int Positive(int n) => Guard.Against.NegativeOrZero(n); // expect pure throws
    public void Same(Person p) => Guard.Against.Null(p).Age = 1; // expect impure writes-argument
    public Result<Person> Found(Person p) { if (p == null) return Result.NotFound(); return p; } // expect pure
    public void Inside(Person p) => Result.Success(p).Value.Age = 1; // expect impure writes-argument
}
