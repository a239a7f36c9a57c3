using System;
using System.Collections.Generic;
using System.IdentityModel.Tokens.Jwt;
using System.Security.Claims;
using System.Text;
using System.Threading.Tasks;
using Aspire.Hosting;
using Microsoft.AspNetCore.Authentication.JwtBearer;
using Microsoft.AspNetCore.Components.Forms;
using Microsoft.AspNetCore.Components.Rendering;
using Microsoft.AspNetCore.Mvc.Razor;
using Microsoft.AspNetCore.Mvc.TagHelpers;
using Microsoft.AspNetCore.Razor.TagHelpers;
using Microsoft.AspNetCore.SignalR.Client;
using Microsoft.Extensions.AI;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.FeatureManagement;
using Microsoft.IdentityModel.Tokens;
using Microsoft.OpenApi.Models;

public static class Packages
{
    static int hits;
    static SigningCredentials Credentials(string key) => new(new SymmetricSecurityKey(Encoding.UTF8.GetBytes(key)), SecurityAlgorithms.HmacSha256); // expect pure
    static string Issue(List<Claim> claims) => new JwtSecurityTokenHandler().WriteToken(new JwtSecurityToken("a", claims: claims, signingCredentials: Credentials("k"))); // expect pure nondeterministic
    static string Subject(string token) => new JwtSecurityTokenHandler().ReadJwtToken(token).Subject; // expect pure
    static object Validate(string token, TokenValidationParameters parameters) => new JwtSecurityTokenHandler().ValidateToken(token, parameters, out _); // expect unknown
    static void Bearer(IServiceCollection services) => services.AddAuthentication(JwtBearerDefaults.AuthenticationScheme).AddJwtBearer(options => hits++); // expect impure writes-argument no-writes-static
    static OpenApiInfo Info() => new OpenApiInfo { Title = "a" }; // expect pure
    static void Describe(OpenApiOperation operation) => operation.Responses.Add("401", new OpenApiResponse()); // expect impure writes-argument
    static void Resources(IDistributedApplicationBuilder builder) => builder.AddRedis("a").WithDataVolume(); // expect impure writes-argument
    static void Resilient(IHttpClientBuilder builder) => builder.AddStandardResilienceHandler(); // expect impure writes-argument
    static Task Ask(IChatClient client) => client.GetResponseAsync("hi"); // expect impure io:network
    static bool IsUsers(ChatMessage message) => message.Role == ChatRole.User; // expect pure
    static Task<bool> IsOn(IFeatureManager features) => features.IsEnabledAsync("a"); // expect impure writes-static nondeterministic
    static Task Say(HubConnection connection) => connection.SendAsync("say"); // expect impure io:network
}

public class CountingFilter : IFeatureFilter
{
    static int asked;
    public Task<bool> EvaluateAsync(FeatureFilterEvaluationContext context) => Task.FromResult(asked++ > 0);
}

// The empty hooks of a base class say nothing of the framework's overrides.
public class Text : InputText
{
    protected override void BuildRenderTree(RenderTreeBuilder builder) => base.BuildRenderTree(builder); // expect not-pure
}

public class Form : EditForm
{
    protected override void OnParametersSet() => base.OnParametersSet(); // expect not-pure
}

public class Anchor() : AnchorTagHelper(null)
{
    public override void Process(TagHelperContext context, TagHelperOutput output) => base.Process(context, output); // expect not-pure
}
