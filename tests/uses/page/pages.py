"""Pages to test, and a reader of them."""

from selenium.webdriver import ActionChains

from benchmarks.browser import load
from purity._analysis.verdicts.records import Explanation
from purity._uses.page.contents import Contents, Entry
from purity._uses.page.dataset import dataset
from purity._uses.page.document import as_page
from tests.uses.reports import samples

HOSTILE = "</script><img src=x onerror=alert(1)><!-- =cmd \\\" ' $style 名前"
FILES = {
    "Cart.cs": f"""namespace Shop.Sales;
        class Cart {{
            int total;
            public int Total() => total;
            public void Reset() {{ total = "{HOSTILE}".Length; }}
            class Line {{ int Größe() => 1; }}
        }}""",
    "Till.cs": """namespace Shop.Sales;
        class Till { void Close(Cart cart) => cart.Reset(); }""",
    "a&b 'q'.cs": "namespace Shop.Tax; class Rates { int Now() => Acme.Tax.Rate(); }",
}


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, file, fragment=""):
        load(self.browser, file, fragment)
        return self

    def reopen(self, file):
        """Opens the current address in another page, as if it had been shared."""
        return self.open(file, self.browser.execute_script("return location.hash"))

    def back(self):
        self.browser.back()
        self.settle()

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def pick(self, menu, value):
        self.click(f"#{menu} [value='{value}']")

    def search(self, query):
        self.press("/", query)

    def resize(self, width, height=800):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def prefer(self, theme):
        features = [{"name": "prefers-color-scheme", "value": theme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.browser.execute_script(script, selector)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def settle(self):
        self.browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    @property
    def rows(self):
        return self.texts("#list .name")

    @property
    def chosen(self):
        self.settle()
        return self.texts("#details h2 > :last-child")[0]


def of_methods(file, *methods):
    """Each is in the namespace that its ID gives, less the last two names."""
    entries = [
        Entry(method, method.id[2:].partition("(")[0].rsplit(".", 2)[0], Explanation((), (), ()))
        for method in methods
    ]
    shown = Contents(entries)
    file.write_bytes(
        as_page(dataset(HOSTILE, samples.report(*methods), shown, lambda *_: None)).encode()
    )
    return file
