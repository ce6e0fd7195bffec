package dev.drover.itest.monitoring;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.LoopbackHttp;
import dev.drover.sandbox.Ports;
import dev.drover.sandbox.TestTool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.Command;
import org.openqa.selenium.remote.CommandInfo;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.HttpClient;
import org.openqa.selenium.remote.http.HttpMethod;

/** Drives a headless Firefox that can reach nothing but loopback. Elements are named by CSS selectors. */
final class HeadlessBrowser implements AutoCloseable {
    static final Dimension DESKTOP = new Dimension(1280, 720);
    static final Dimension PHONE = new Dimension(390, 844);

    private static final String SET_CONTEXT = "setContext";

    private final ChildProcess process;
    private final RemoteWebDriver driver;

    HeadlessBrowser() throws IOException {
        Path geckodriver = TestTool.GECKODRIVER.program();
        Map<String, String> env = new HashMap<>(Map.of("PATH", System.getenv("PATH")));
        Map<String, Object> options =
                new HashMap<>(Map.of("args", List.of("-headless"), "prefs", offlinePreferences()));
        // This is where conda-forge puts Firefox. Any other geckodriver looks for Firefox on the PATH.
        Path firefox = geckodriver.resolveSibling("FirefoxApp/firefox");
        if (Files.exists(firefox)) {
            options.put("binary", firefox.toString());
            env.put(
                    "LD_LIBRARY_PATH",
                    geckodriver.getParent().resolveSibling("lib").toString());
        }
        LoopbackHttp http = new LoopbackHttp();
        // System access lets prefer() change a preference of the running browser.
        process = new ChildProcess(
                Stream.of(geckodriver, "--host=" + Ports.LOOPBACK, "--port=" + http.port, "--allow-system-access"),
                env);
        try {
            eventually(() -> assertThat(http.get("/status").isOk())
                    .as("geckodriver answers, after%n%s", process.output())
                    .isTrue());
            URL url = URI.create("http://" + http.address()).toURL();
            driver = new RemoteWebDriver(
                    new HttpCommandExecutor(
                            HttpClient.Factory.createDefault().createClient(url),
                            Map.of(SET_CONTEXT, new CommandInfo("/session/:sessionId/moz/context", HttpMethod.POST)),
                            url),
                    new ImmutableCapabilities("browserName", "firefox", "moz:firefoxOptions", options));
            resize(DESKTOP);
        } catch (RuntimeException e) {
            process.close();
            throw new IllegalStateException("Firefox did not start, after\n" + process.output(), e);
        }
    }

    /** Sends every request that is not for loopback to a proxy port that is reserved, and on which nothing listens. */
    private static Map<String, Object> offlinePreferences() {
        int closedPort = Ports.free(1).get(0);
        return Map.of(
                "network.proxy.type",
                1,
                "network.proxy.http",
                Ports.LOOPBACK,
                "network.proxy.http_port",
                closedPort,
                "network.proxy.ssl",
                Ports.LOOPBACK,
                "network.proxy.ssl_port",
                closedPort,
                "network.proxy.allow_bypass",
                false,
                "network.proxy.failover_direct",
                false,
                "network.dns.disabled",
                true);
    }

    /** Sets the size of the page. A window cannot be as narrow as a phone, so the page is sized within the window. */
    void resize(Dimension viewport) {
        driver.manage().window().setSize(new Dimension(viewport.width + 200, viewport.height + 200));
        setContext("chrome");
        driver.executeScript(
                "Object.assign(gBrowser.selectedBrowser.style, {maxWidth: arguments[0], maxHeight: arguments[1]})",
                viewport.width + "px",
                viewport.height + "px");
        setContext("content");
        eventually(() -> assertThat(list("[innerWidth + 'x' + innerHeight]"))
                .containsExactly(viewport.width + "x" + viewport.height));
    }

    void back() {
        driver.navigate().back();
    }

    /** Loads the page anew, even if only the fragment differs from the last. */
    void open(String address) {
        driver.get("about:blank");
        driver.get(address);
    }

    String address() {
        return driver.getCurrentUrl();
    }

    /** Acts as if the user's system had been set to the colour scheme "light" or "dark". */
    void prefer(String scheme) {
        setContext("chrome");
        driver.executeScript(
                "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', arguments[0])",
                scheme.equals("dark") ? 0 : 1);
        setContext("content");
        eventually(
                () -> assertThat(list("[matchMedia(arguments[0]).matches]", "(prefers-color-scheme: " + scheme + ")"))
                        .containsExactly("true"));
    }

    /** Directs later commands at the browser's own window ("chrome"), or at the page ("content"). */
    private void setContext(String context) {
        try {
            Command call = new Command(driver.getSessionId(), SET_CONTEXT, Map.of("context", context));
            assertThat(driver.getCommandExecutor().execute(call).getState()).isEqualTo("success");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the text of each visible match. It reads all in one step, since the page keeps changing. */
    List<String> texts(String selector) {
        return each(selector, "each.innerText.replace(/\\s+/g, ' ').trim()");
    }

    /** Evaluates a JavaScript expression for {@code each} visible match. */
    List<String> each(String selector, String expression) {
        return list(
                "[...document.querySelectorAll(arguments[0])].filter(each => each.checkVisibility())" + ".map(each => "
                        + expression + ")",
                selector);
    }

    List<String> list(String expression, Object... arguments) {
        return ((List<?>) driver.executeScript("return " + expression, arguments))
                .stream().map(String::valueOf).toList();
    }

    /** Waits until the matches, taken together, say all these things. */
    void awaitText(String selector, String... parts) {
        eventually(() ->
                assertThat(String.join("\n", texts(selector))).as(selector).contains(parts));
    }

    /** Builds the selector of the elements whose accessible name has this beginning. */
    static String labelled(String start) {
        return "[aria-label^='" + start + "']";
    }

    /** Waits for an element, and clicks it. */
    void click(String selector) {
        eventually(() -> {
            List<WebElement> found = driver.findElements(By.cssSelector(selector));
            assertThat(found).as(selector).isNotEmpty();
            try {
                found.get(0).click();
            } catch (StaleElementReferenceException redrawn) {
                throw new AssertionError(redrawn);
            }
        });
    }

    /** Types wherever the focus is. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    /** Returns the accessible name of the element that has the focus. */
    String focused() {
        return driver.switchTo().activeElement().getAccessibleName();
    }

    /** Saves a screenshot in {@code itest/target/page}. */
    void saveScreenshot(String name) throws IOException {
        Path folder = Files.createDirectories(ChildProcess.PROJECT.resolve("itest/target/page"));
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        try (ChildProcess ending = process) {
            driver.quit();
        }
    }
}
