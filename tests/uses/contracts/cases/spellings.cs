/*
members = ["App.*"]
forbid-calls = [
    "string.ToLower(void)",
    "DateTime.Now()",
    "Task.Run()",
    "Math.Round(decimal value, int decimals)",
    "new System.Random()",
    "GetAwaiter().GetResult()",
    "Order.Status.set",
    "Order+Line",
    "Infrastructure",
]
*/
using System;
using System.Globalization;
using System.Threading.Tasks;

namespace Lib { public class Order { public int Status { get; set; } public class Line { public static void Add() { } } } }
namespace Lib.Infrastructure.Mail { public static class Mailer { public static void Send() { } } }

namespace App
{
    class Calls
    {
        void All(string text, Task task, Lib.Order order)
        {
            _ = text.ToLower(); // expect String.ToLower
            _ = text.ToLower(CultureInfo.InvariantCulture);
            _ = DateTime.Now; // expect DateTime.get_Now
            _ = Task.Run(() => 1); // expect Task.Run
            _ = Math.Round(1m, 2); // expect Math.Round
            _ = Math.Round(1.0, 2);
            _ = new Random(1); // expect Random.#ctor
            task.GetAwaiter().GetResult(); // expect GetResult
            order.Status = 1; // expect set_Status
            _ = order.Status;
            Lib.Order.Line.Add(); // expect Line.Add
            Lib.Infrastructure.Mail.Mailer.Send(); // expect Mailer.Send
        }
    }
}
