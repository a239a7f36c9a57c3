"""What each XAML toolkit's XML namespace stands for.

One covers many C# namespaces, so each toolkit has patterns that place a type by its name. A type
that they misplace is missing, and what uses it is unknown.
"""

import re
from typing import Final, NamedTuple

_SHAPES: Final = "Ellipse|Line|Path|Polygon|Polyline|Rectangle|RoundRectangle"
_PRIMITIVES: Final = "Popup|RepeatButton|ScrollBar|Thumb|ToggleButton|Track|UniformGrid"
_MEDIA: Final = r"\w*(?:Brush|Transform|TransformGroup|Geometry)|GradientStop"
_DOCUMENTS: Final = "Bold|FlowDocument|Hyperlink|Italic|Paragraph|Run|Span"
_ANIMATION: Final = r"\w*(?:Storyboard|Animation|AnimationUsingKeyFrames|KeyFrame)"
_CORE: Final = (
    r"Application|Window|ResourceDictionary|Style|DataTemplate|FrameworkElement|\w*Trigger"
    r"|VisualState\w*"
)
_WINDOWS: Final = {
    "": _CORE,
    ".Controls.Primitives": f"{_PRIMITIVES}|StatusBar|StatusBarItem",
    ".Documents": _DOCUMENTS,
    ".Input": "CommandBinding|KeyBinding|RoutedUICommand",
    ".Media": _MEDIA,
    ".Media.Animation": _ANIMATION,
    ".Shapes": _SHAPES,
    ".Controls": ".*",
}
_FORMS: Final = {".Shapes": f"{_SHAPES}|\\w*Geometry", "": ".*"}
_AVALONIA: Final = {
    "": "Application",
    ".Controls.Primitives": _PRIMITIVES,
    ".Controls.Shapes": _SHAPES,
    ".Controls.Documents": _DOCUMENTS,
    ".Media": _MEDIA,
    ".Styling": "Styles?",
    ".Controls": ".*",
}


class Toolkit(NamedTuple):
    root: str
    places: dict[str, str]
    """For each namespace under the root, a pattern of its types' names. The first match stands."""
    load: str
    """The call that builds the tree of elements."""
    field_access: str = "private"
    has_plain_names: bool = True
    """Whether `Name` means the same as `x:Name`."""

    def type_name(self, tag: str) -> str:
        place = next(place for place, names in self.places.items() if re.fullmatch(names, tag))
        return f"global::{self.root}{place}.{tag}"


def _windows(root: str) -> Toolkit:
    load = f'global::{root}.Application.LoadComponent(this, new global::System.Uri(""))'
    return Toolkit(root, _WINDOWS, load, "internal" if root == "System.Windows" else "private")


def _forms(root: str) -> Toolkit:
    load = f"global::{root}.Xaml.Extensions.LoadFromXaml(this, GetType())"
    return Toolkit(root, _FORMS, load, has_plain_names=False)


def toolkits(presentation: str) -> dict[str, Toolkit]:
    """The toolkits, by XML namespace. The project says which the shared one stands for."""
    avalonia = "global::Avalonia.Markup.Xaml.AvaloniaXamlLoader.Load(this)"
    return {
        "http://schemas.microsoft.com/dotnet/2021/maui": _forms("Microsoft.Maui.Controls"),
        "http://schemas.microsoft.com/dotnet/maui/global": _forms("Microsoft.Maui.Controls"),
        "http://xamarin.com/schemas/2014/forms": _forms("Xamarin.Forms"),
        "https://github.com/avaloniaui": Toolkit("Avalonia", _AVALONIA, avalonia, "internal"),
        "http://schemas.microsoft.com/winfx/2006/xaml/presentation": _windows(presentation),
    }
