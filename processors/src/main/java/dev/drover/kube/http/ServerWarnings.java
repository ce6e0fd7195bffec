package dev.drover.kube.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.MessageText;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each distinct Warning header once, however many API servers send it. Event loops call it. */
final class ServerWarnings {
    static final int MAX_WARNINGS = 1000;

    private static final Logger LOG = LoggerFactory.getLogger(ServerWarnings.class);
    /** Kubernetes uses only the code 299. Other codes come from HTTP caches, and kubectl ignores them too. */
    private static final Pattern WARNING = Pattern.compile("(?:^|,)\\s*299 \\S+ \"((?:[^\"\\\\]++|\\\\.)*+)\"");
    /** A ManifestWork can hold Secrets. */
    private static final Pattern HOLDS_SECRETS =
            Pattern.compile("/apis?/(?:[^/]+/)?v[^/]+/(?:namespaces/[^/]+/)?(?:secrets|manifestworks)(?:/.*)?");

    @GuardedBy("this")
    private final Set<String> shown = new HashSet<>();

    @GuardedBy("this")
    private Consumer<String> output = line -> LOG.warn("{}", line);

    synchronized void sendTo(Consumer<String> lines) {
        output = lines;
    }

    /** Records a response's Warning headers. The path has no gateway prefix, and may have a query. */
    void record(String server, String method, String path, List<String> headers) {
        for (String header : headers) {
            Matcher warning = WARNING.matcher(new String(header.getBytes(ISO_8859_1), UTF_8));
            while (warning.find()) {
                String text = MessageText.oneLine(warning.group(1).replaceAll("\\\\(.)", "$1"));
                filter(server, method, path.replaceFirst("\\?.*", ""), text);
            }
        }
    }

    private void filter(String server, String method, String path, String text) {
        if (method.equals("GET") && text.contains(" is deprecated")) {
            // Drover reads every kind that a server has, so this warning says nothing about the user's objects.
            LOG.debug("{} at {}: {}", path, server, text);
        } else if (HOLDS_SECRETS.matcher(path).matches()) {
            // An admission policy can quote any value, even an earlier one that could not be masked.
            show("the text is withheld, since it may quote a Secret (" + method + " " + path + ")", server);
        } else {
            show(text, server + ", " + method + " " + path);
        }
    }

    private synchronized void show(String text, String origin) {
        if (shown.size() < MAX_WARNINGS && shown.add(text)) {
            output.accept("Warning: " + text + " (from " + origin + ")");
            if (shown.size() == MAX_WARNINGS) {
                output.accept(
                        "Warning: the API servers have sent " + MAX_WARNINGS + " distinct warnings; no more are shown");
            }
        }
    }
}
