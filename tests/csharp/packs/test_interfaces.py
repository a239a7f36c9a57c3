"""Each kind of desktop, mobile and game project gets its own framework's pack, and no other's."""

import pytest

import purity
from tests.csharp.packs.test_engine import project, write

FRAMEWORKS = {"avalonia", "maui", "unity", "winforms", "winui", "wpf"}


def using(switch):
    properties = f"<PropertyGroup><{switch}>true</{switch}></PropertyGroup>"
    return f'<Project Sdk="Microsoft.NET.Sdk">{properties}</Project>'


@pytest.mark.parametrize(
    ("files", "packs"),
    [
        ({"A_csproj": using("UseWPF")}, {"wpf"}),
        (
            {"A_csproj": using("UseWindowsForms"), "B_cs": "using System.Windows.Forms;"},
            {"winforms"},
        ),
        ({"A_csproj": using("UseMaui"), "B_cs": "using System.Windows.Input;"}, {"maui"}),
        ({"A_csproj": project('<Reference Include="PresentationFramework"/>')}, {"wpf"}),
        ({"A_csproj": project('<Reference Include="System.Windows.Forms"/>')}, {"winforms"}),
        ({"A_csproj": project('<PackageReference Include="Avalonia.Desktop"/>')}, {"avalonia"}),
        ({"A_csproj": project('<PackageReference Include="Microsoft.WindowsAppSDK"/>')}, {"winui"}),
        ({"B_cs": "using System.Windows;"}, {"wpf"}),
        ({"B_cs": "class B { System.Windows.Forms.Form form; }"}, {"winforms"}),
        ({"B_cs": "using System.Windows.Input;"}, set()),
    ],
)
def test_a_framework_is_chosen(tmp_path, files, packs):
    write(tmp_path, A_cs="class C { }", **files)
    assert FRAMEWORKS.intersection(purity.scan(tmp_path, static_only=True).packs) == packs


def test_a_unity_getter_that_clones_is_impure(tmp_path):
    write(
        tmp_path,
        ProjectSettings__ProjectVersion_txt="m_EditorVersion: 2022.3.10f1\n",
        Assets__Paint_cs="class Paint { bool Has(UnityEngine.Renderer r) => r.material != null; }",
    )
    report = purity.scan(tmp_path)
    assert report.packs == ("unity",)
    assert [(method.verdict, method.basis) for method in report.methods] == [("impure", "static")]
