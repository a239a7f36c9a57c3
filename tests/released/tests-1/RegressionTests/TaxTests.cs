// Written by purity testgen, which replaces this file until you edit it. 94a5e120
using NUnit.Framework;
using Shop;

namespace RegressionTests;

[TestFixture]
public class TaxTests
{
    [Test]
    public void Rate_Returns20()
    {
        Assert.That(Tax.Rate(), Is.EqualTo(20));
    }
}
