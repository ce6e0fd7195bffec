package dev.drover.itest.monitoring;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.LoopbackHttp;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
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

/** Headless Chromium from the PATH, which can reach nothing but loopback. Elements are named by CSS selectors. */
final class HeadlessBrowser implements AutoCloseable {
    private static final String DEVTOOLS = "devtools";
    private static final List<String> FLAGS = List.of(
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--remote-debugging-pipe");

    private final ChildProcess process;
    private final RemoteWebDriver driver;

    HeadlessBrowser() throws IOException {
        List<String> flags = new ArrayList<>(FLAGS);
        if (new UnixSystem().getUid() == 0) {
            flags.add("--no-sandbox"); // As root, it does not start otherwise.
        }
        Map<String, Object> options = Map.of("binary", program("chromium").toString(), "args", flags);
        LoopbackHttp http = new LoopbackHttp();
        process = new ChildProcess(
                Stream.of(program("chromedriver"), "--port=" + http.port), Map.of("PATH", System.getenv("PATH")));
        try {
            eventually(() -> assertThat(http.get("/status").isOk())
                    .as("chromedriver answers, after%n%s", process.output())
                    .isTrue());
            URL url = URI.create("http://" + http.address()).toURL();
            driver = new RemoteWebDriver(
                    new HttpCommandExecutor(
                            HttpClient.Factory.createDefault().createClient(url),
                            Map.of(DEVTOOLS, new CommandInfo("/session/:sessionId/goog/cdp/execute", HttpMethod.POST)),
                            url),
                    new ImmutableCapabilities("browserName", "chrome", "goog:chromeOptions", options));
        } catch (RuntimeException e) {
            process.close();
            throw e;
        }
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 1280, "height", 680, "deviceScaleFactor", 1, "mobile", false));
    }

    private static Path program(String name) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError(
                        name + " is not on the PATH; on Debian, run `apt-get install chromium chromium-driver`"));
    }

    /** Loads the page anew, even if only the fragment differs from the last. */
    void open(String address) {
        driver.get("about:blank");
        driver.get(address);
    }

    String address() {
        return driver.getCurrentUrl();
    }

    /** As if the user's system had been set to "light" or "dark". */
    void prefer(String scheme) {
        devTools(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    private void devTools(String command, Map<String, ?> parameters) {
        try {
            Command call = new Command(driver.getSessionId(), DEVTOOLS, Map.of("cmd", command, "params", parameters));
            assertThat(driver.getCommandExecutor().execute(call).getState()).isEqualTo("success");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The text of each match that is on show, read in one step, since the page changes under the reader. */
    List<String> texts(String selector) {
        return each(selector, "each.innerText.replace(/\\s+/g, ' ').trim()");
    }

    /** A JavaScript expression's value for {@code each} match that is on show. */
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

    /** The selector of what a screen reader would call by a name with this beginning. */
    static String called(String start) {
        return "[aria-label^='" + start + "']";
    }

    /** Waits for the element first. */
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

    /** What a screen reader calls the element that has the focus. */
    String focused() {
        return driver.switchTo().activeElement().getAccessibleName();
    }

    /** Leaves a picture in {@code itest/target/page}. */
    void photograph(String name) throws IOException {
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
