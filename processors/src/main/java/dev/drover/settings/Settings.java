package dev.drover.settings;

import static java.util.Locale.ROOT;

import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.kube.auth.ServerUrl;
import dev.drover.kube.config.CredentialCommand;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Drover's validated properties: the defaults from {@code config/}, then the environment, then {@code --set}. */
public final class Settings {
    private static final String DEFAULTS = "/drover/config/application.properties";
    private static final Pattern DURATION = Pattern.compile("(\\d{1,6})(s|m|h)");
    private static final String HUB_ID = "([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?";
    private static final Pattern HOST = Pattern.compile("\\*|[a-z0-9][-a-z0-9._]*|\\[[0-9a-f:.]+]");

    private final Properties values;
    private final Map<String, CredentialCommand> credentialCommands = new HashMap<>();

    private Settings(Properties values, Map<String, String> commandLines) {
        this.values = values;
        commandLines.forEach((name, line) -> {
            if (!CredentialCommand.isName(name)) {
                throw new DroverException("'" + MessageText.oneLine(CredentialCommand.PROPERTY + name)
                        + "' must end in a name of " + CredentialCommand.NAME_RULE);
            }
            credentialCommands.put(name, CredentialCommand.parse(name, line));
        });
    }

    /** Throws at once on an unknown property or a bad value, and not when the property is first used. */
    public static Settings load(Map<String, String> set, Map<String, String> environment) {
        Properties values = new Properties();
        try (InputStream defaults = Settings.class.getResourceAsStream(DEFAULTS)) {
            values.load(defaults);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> known = values.stringPropertyNames().stream()
                .filter(key -> key.startsWith("drover."))
                .sorted()
                .toList();
        for (String key : known) {
            String value = environment.getOrDefault(variable(key), "");
            if (!value.isBlank()) {
                values.setProperty(key, value.strip());
            }
        }
        Map<String, String> commandLines = commandLines(environment);
        set.forEach((given, value) -> {
            String key = given.strip().toLowerCase(ROOT);
            if (key.startsWith(CredentialCommand.PROPERTY)) {
                commandLines.put(key.substring(CredentialCommand.PROPERTY.length()), value);
            } else if (known.contains(key)) {
                values.setProperty(key, value.strip());
            } else {
                throw new DroverException("there is no property '" + MessageText.oneLine(given) + "'; use one of "
                        + String.join(", ", known) + ", " + CredentialCommand.PROPERTY + "<name>");
            }
        });
        Settings settings = new Settings(values, commandLines);
        settings.hubId();
        settings.httpHost();
        settings.httpPort();
        settings.allowedHosts();
        settings.gatewayPort();
        settings.gatewayUrl();
        settings.unreachableAfter();
        settings.brakeObjects();
        settings.brakeEdges();
        settings.isObserving();
        settings.logsJson();
        settings.number("drover.edge.concurrency", 1, 256);
        return settings;
    }

    private static Map<String, String> commandLines(Map<String, String> environment) {
        String prefix = variable(CredentialCommand.PROPERTY);
        Map<String, String> lines = new HashMap<>();
        environment.forEach((variable, line) -> {
            if (variable.startsWith(prefix) && !line.isBlank()) {
                String name = variable.substring(prefix.length()).toLowerCase(ROOT);
                lines.put(name.replace('_', '-'), line);
            }
        });
        return lines;
    }

    private static String variable(String key) {
        return key.toUpperCase(ROOT).replaceAll("[.-]", "_");
    }

    /** The configured hub id. If empty, the id is the UID of the hub's kube-system Namespace. */
    public Optional<String> hubId() {
        String id = matching("drover.hub.id", HUB_ID, "at most 63 lower-case letters, digits and inner hyphens");
        return Optional.of(id).filter(text -> !text.isEmpty());
    }

    public String httpHost() {
        return matching("drover.http.host", "(?s).+", "an address, such as 127.0.0.1");
    }

    public int httpPort() {
        return number("drover.http.port", 0, 65_535);
    }

    /** The hosts, in lower case, under which any peer may read the fleet page. */
    public Set<String> allowedHosts() {
        String key = "drover.http.allowed-hosts";
        Set<String> hosts = Stream.of(values.getProperty(key).toLowerCase(ROOT).split("[,\\s]+"))
                .filter(host -> !host.isEmpty())
                .collect(Collectors.toUnmodifiableSet());
        if (!hosts.stream().allMatch(HOST.asMatchPredicate())) {
            throw invalid(key, "host names or addresses without a scheme or a port, separated by commas, or *");
        }
        return hosts;
    }

    /** Empty if the gateway is off. Throws if it is on, and lacks a property. */
    public Optional<GatewaySettings> gateway() {
        return gatewayPort()
                .map(port -> new GatewaySettings(
                        matching(GatewaySettings.HOST, "(?s).+", "an address, such as 127.0.0.1"),
                        port,
                        file(GatewaySettings.CERTIFICATE)
                                .orElseThrow(() -> missing(GatewaySettings.CERTIFICATE, "its certificate's PEM file")),
                        file(GatewaySettings.KEY).orElseThrow(() -> missing(GatewaySettings.KEY, "its key's PEM file")),
                        gatewayUrl().orElseThrow(() -> missing(GatewaySettings.URL, "the URL that agents dial")),
                        gatewayAuthority()));
    }

    private Optional<Integer> gatewayPort() {
        String key = GatewaySettings.PORT;
        return values.getProperty(key).isEmpty() ? Optional.empty() : Optional.of(number(key, 1, 65_535));
    }

    /** Where others reach the gateway, without a trailing slash. */
    public Optional<String> gatewayUrl() {
        String key = GatewaySettings.URL;
        String url = values.getProperty(key).replaceFirst("^(?i)https:", "https:");
        if (url.contains("@")) { // The value is not quoted, since it may hold a password.
            throw new DroverException(key + " (" + variable(key) + ") must have no user or password");
        }
        if (!url.isEmpty()
                && ServerUrl.parse(url).filter(Settings::canBeDialled).isEmpty()) {
            throw invalid(key, "a URL that agents can dial, such as https://HOST:PORT, with no query or underscore");
        }
        return Optional.of(url.replaceFirst("/+$", "")).filter(text -> !text.isEmpty());
    }

    /** Java cannot check a certificate against a name with an underscore. */
    private static boolean canBeDialled(ServerUrl url) {
        return url.isEncrypted() && url.port() != 0 && !url.host().matches(".*_.*|0\\.0\\.0\\.0|[0:]+");
    }

    public Optional<Path> gatewayAuthority() {
        return file(GatewaySettings.AUTHORITY);
    }

    private Optional<Path> file(String key) {
        return Optional.of(values.getProperty(key))
                .filter(name -> !name.isEmpty())
                .map(Path::of);
    }

    private static DroverException missing(String key, String what) {
        return new DroverException("the gateway needs " + key + " (" + variable(key) + "); set it to " + what);
    }

    public Duration unreachableAfter() {
        String key = "drover.edge.unreachable-after";
        Matcher parts = DURATION.matcher(values.getProperty(key).toLowerCase(ROOT));
        if (!parts.matches() || Long.parseLong(parts.group(1)) == 0) {
            throw invalid(key, "a duration such as 20s, 5m or 1h");
        }
        return Duration.parse("PT" + parts.group());
    }

    /** The deletion brake's limit on objects; empty for {@code off}. */
    public Optional<Integer> brakeObjects() {
        return limit("drover.brake.objects");
    }

    /** The deletion brake's limit on edges; empty for {@code off}. */
    public Optional<Integer> brakeEdges() {
        return limit("drover.brake.edges");
    }

    /** Whether Drover only reports what it would do to the edges. */
    public boolean isObserving() {
        return Boolean.parseBoolean(matching("drover.observe", "(?i)true|false", "true or false"));
    }

    public boolean logsJson() {
        return matching("drover.log.format", "(?i)text|json", "text or json").equalsIgnoreCase("json");
    }

    /** The credential commands by name. They are not in {@link #all}, so that no route can read them. */
    public Map<String, CredentialCommand> credentialCommands() {
        return Map.copyOf(credentialCommands);
    }

    private Optional<Integer> limit(String key) {
        String value = matching(key, "(?i)off|\\d{1,9}", "a whole number, or off");
        return value.equalsIgnoreCase("off") ? Optional.empty() : Optional.of(Integer.valueOf(value));
    }

    /** Every property, Camel's too, for the routes' placeholders. */
    public Properties all() {
        Properties copy = new Properties();
        copy.putAll(values);
        return copy;
    }

    private String matching(String key, String regex, String expected) {
        String value = values.getProperty(key);
        if (!value.matches(regex)) {
            throw invalid(key, expected);
        }
        return value;
    }

    private int number(String key, int least, int most) {
        String value = values.getProperty(key);
        int number = value.matches("\\d{1,9}") ? Integer.parseInt(value) : -1;
        if (number < least || number > most) {
            throw invalid(key, "a whole number from " + least + " to " + most);
        }
        return number;
    }

    private DroverException invalid(String key, String expected) {
        return new DroverException(key + " (" + variable(key) + ") is '" + MessageText.oneLine(values.getProperty(key))
                + "'; it must be " + expected);
    }
}
