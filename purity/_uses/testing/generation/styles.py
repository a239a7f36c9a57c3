"""How each test framework says things. `data/frameworks` has a stand-in for each, to replay on."""

from typing import Final

from msgspec import Struct


class Style(Struct, frozen=True, kw_only=True):
    """Each assertion is a format, with `actual`, `expected`, `exception` and `action`."""

    name: str
    namespace: str
    fixture: str
    test: str
    equal: str
    true: str
    false: str
    null: str
    empty: str
    same_items: str
    throws: str
    throws_async: str
    """Its `action` can be awaited. The test is asynchronous if this starts with `await`."""
    needs_collections: bool = False
    """Whether `same_items` and `empty` refuse a mere `IEnumerable<T>`."""
    packages: tuple[tuple[str, str], ...]
    """With the versions that `dotnet new` uses."""
    platform_packages: tuple[tuple[str, str], ...]
    """Those for Microsoft.Testing.Platform."""
    platform_switch: str
    """The property that has it run on that platform."""
    uses: tuple[str, ...]
    """The types that its assertions name."""
    reserved: frozenset[str]
    """Its own types, where a library is likely to have one of the same name."""


_TEST_SDK: Final = ("Microsoft.NET.Test.Sdk", "17.14.1")
_NUNIT_PACKAGES: Final = (_TEST_SDK, ("NUnit", "4.3.2"), ("NUnit3TestAdapter", "5.0.0"))
_MSTEST_PACKAGES: Final = (("MSTest", "4.0.2"),)

XUNIT: Final = Style(
    name="xunit",
    namespace="Xunit",
    # Classes of one collection never run at once, so no two tests race to fill a static cache.
    fixture='[Collection("Regression")]',
    test="[Fact]",
    equal="Assert.Equal({expected}, {actual})",
    true="Assert.True({actual})",
    false="Assert.False({actual})",
    null="Assert.Null({actual})",
    empty="Assert.Empty({actual})",
    same_items="Assert.Equal({expected}, {actual})",
    throws="Assert.Throws<{exception}>(() => {action})",
    throws_async="await Assert.ThrowsAsync<{exception}>(async () => await {action})",
    packages=(_TEST_SDK, ("xunit", "2.9.3"), ("xunit.runner.visualstudio", "3.1.4")),
    platform_packages=(("xunit.v3", "3.1.0"),),
    platform_switch="UseMicrosoftTestingPlatformRunner",
    uses=("Assert",),
    reserved=frozenset(("Assert", "Record", "TheoryData", "CollectionBehavior", "IAsyncLifetime")),
)

NUNIT: Final = Style(
    name="nunit",
    namespace="NUnit.Framework",
    fixture="[TestFixture]",
    test="[Test]",
    equal="Assert.That({actual}, Is.EqualTo({expected}))",
    true="Assert.That({actual}, Is.True)",
    false="Assert.That({actual}, Is.False)",
    null="Assert.That({actual}, Is.Null)",
    empty="Assert.That({actual}, Is.Empty)",
    same_items="Assert.That({actual}, Is.EqualTo({expected}))",
    throws="Assert.Throws<{exception}>(() => {action})",
    throws_async="Assert.ThrowsAsync<{exception}>(async () => await {action})",
    packages=_NUNIT_PACKAGES,
    platform_packages=_NUNIT_PACKAGES,
    platform_switch="EnableNUnitRunner",
    uses=("Assert", "Is"),
    reserved=frozenset(
        (
            *("Assert", "Assume", "Warn", "Is", "Iz", "Has", "Does", "Contains", "Throws", "List"),
            *("Text", "TestContext", "TestCaseData", "TestParameters", "TestStatus", "TestState"),
            *("AssertionException", "IgnoreException", "SuccessException", "LifeCycle"),
        )
    ),
)

MSTEST: Final = Style(
    name="mstest",
    namespace="Microsoft.VisualStudio.TestTools.UnitTesting",
    fixture="[TestClass]",
    test="[TestMethod]",
    equal="Assert.AreEqual({expected}, {actual})",
    true="Assert.IsTrue({actual})",
    false="Assert.IsFalse({actual})",
    null="Assert.IsNull({actual})",
    empty="Assert.IsEmpty({actual})",
    same_items="CollectionAssert.AreEqual({expected}, {actual})",
    throws="Assert.ThrowsExactly<{exception}>(() => {action})",
    throws_async="await Assert.ThrowsExactlyAsync<{exception}>(async () => await {action})",
    needs_collections=True,
    packages=_MSTEST_PACKAGES,
    platform_packages=_MSTEST_PACKAGES,
    platform_switch="EnableMSTestRunner",
    uses=("Assert", "CollectionAssert"),
    reserved=frozenset(
        (
            *("Assert", "CollectionAssert", "StringAssert", "TestContext", "TestResult"),
            *("OperatingSystems", "ExecutionScope", "ConditionMode", "AssertFailedException"),
        )
    ),
)

STYLES: Final = {each.name: each for each in (XUNIT, NUNIT, MSTEST)}
