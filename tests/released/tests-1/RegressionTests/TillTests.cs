// Written by purity testgen, which replaces this file until you edit it. f6edd978
using NUnit.Framework;
using Shop;

namespace RegressionTests;

[TestFixture]
public class TillTests
{
    [Test]
    public void Constructor_SetsState()
    {
        var till = new Till();

        Assert.That(till.Count, Is.EqualTo(0));
    }

    [Test]
    public void Label_WithFalse_ReturnsString()
    {
        Assert.That(Till.Label(false), Is.EqualTo("closed"));
    }

    [Test]
    public void Label_WithTrue_ReturnsString()
    {
        Assert.That(Till.Label(true), Is.EqualTo("open"));
    }

    [Test]
    public void Ring_OfNewTill_UpdatesTill()
    {
        var till = new Till();
        till.Ring();

        Assert.That(till.Count, Is.EqualTo(2));
    }

    [Test]
    public void Ring_AfterRing_UpdatesTill()
    {
        var till = new Till();
        till.Ring();
        till.Ring();

        Assert.That(till.Count, Is.EqualTo(4));
    }
}
