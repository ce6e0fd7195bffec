package dev.drover.benchmark.scenario;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Declares the options and scenario names of the benchmark's command line. */
public final class BenchOptions {
    public enum Scenario {
        FANOUT,
        DELAY,
        GROWTH,
        FAULTS,
        RETURN,
        OVERTAKE,
        REVISIONS,
        ROLLOUT,
        POLICIES,
        GET,
        MAILBOXES,
        GATEWAY,
        AGENT,
        REAL,
        TEAMS
    }

    /** The scenarios that use no simulated edge. They run only if they are named. */
    public static final Set<Scenario> WITHOUT_SIMULATOR =
            Set.of(Scenario.MAILBOXES, Scenario.GATEWAY, Scenario.AGENT, Scenario.REAL, Scenario.TEAMS);

    public enum Side {
        DROVER,
        FLOOR
    }

    public final Path project = Path.of(System.getProperty("project.root")).normalize();

    @Parameters(
            paramLabel = "SCENARIO",
            description = "fanout, delay, growth, faults, return, overtake, revisions, rollout, policies or get,"
                    + " which are the default; gateway, mailboxes or agent, for pull mode; or real or teams,"
                    + " for real edges.")
    List<Scenario> scenarios = List.of();

    @Option(names = "--edges", paramLabel = "N", description = "Simulated edges. Default: ${DEFAULT-VALUE}.")
    public int edges = 1000;

    @Option(names = "--objects", paramLabel = "N", description = "Objects on each edge. Default: ${DEFAULT-VALUE}.")
    public int objects = 200;

    @Option(names = "--agent-objects", paramLabel = "N", description = "Objects in 'agent'. Default: ${DEFAULT-VALUE}.")
    public int agentObjects = 500;

    @Option(
            names = "--revision-objects",
            paramLabel = "N",
            description = "Objects in 'revisions'. Default: ${DEFAULT-VALUE}.")
    public int revisionObjects = 1000;

    @Option(names = "--edits", paramLabel = "N", description = "Edits in each series. Default: ${DEFAULT-VALUE}.")
    public int edits = 20;

    @Option(names = "--real-edges", paramLabel = "N", description = "Edges in 'real'. Default: ${DEFAULT-VALUE}.")
    public int realEdges = 5;

    @Option(names = "--real-objects", paramLabel = "N", description = "Objects in 'real'. Default: ${DEFAULT-VALUE}.")
    public int realObjects = 1000;

    @Option(names = "--real-edits", paramLabel = "N", description = "Edits in 'real'. Default: ${DEFAULT-VALUE}.")
    public int realEdits = 200;

    @Option(
            names = "--gateway-edges",
            paramLabel = "N",
            split = ",",
            description = "The sizes of fleet in 'gateway'. Default: ${DEFAULT-VALUE}.")
    public List<Integer> gatewayEdges = List.of(10_000);

    @Option(names = "--gateway-edits", paramLabel = "N", description = "Edits in 'gateway'. Default: ${DEFAULT-VALUE}.")
    public int gatewayEdits = 5;

    @Option(
            names = "--withdraw",
            description = "Ends 'gateway' with a deleted object, a policy deleted by mistake, and a release.")
    boolean withdraws;

    @Option(names = "--get", description = "Also times `drover get` in 'gateway'.")
    boolean gets;

    @Option(names = "--plot", paramLabel = "FILE", description = "Draws the figures of 'gateway' in this SVG file.")
    @Nullable
    Path plot;

    @Option(names = "--teams", paramLabel = "N", description = "Teams in 'teams'. Default: ${DEFAULT-VALUE}.")
    public int teams = 1000;

    @Option(names = "--team-edges", paramLabel = "N", description = "Edges in 'teams'. Default: ${DEFAULT-VALUE}.")
    public int teamEdges = 1;

    @Option(names = "--team-edits", paramLabel = "N", description = "Edits in 'teams'. Default: ${DEFAULT-VALUE}.")
    public int teamEdits = 100;

    @Option(names = "--policies", paramLabel = "N", description = "Policies in 'policies'. Default: ${DEFAULT-VALUE}.")
    int policies = 1000;

    @Option(names = "--delay", paramLabel = "MS", description = "The delay in 'delay'. Default: ${DEFAULT-VALUE}.")
    int delayMillis = 100;

    @Option(
            names = "--idle",
            paramLabel = "S",
            description = "How long to measure idle CPU; 0 leaves it out. Default: ${DEFAULT-VALUE}.")
    int idleSeconds = 30;

    @Option(
            names = "--quiet",
            paramLabel = "S",
            description = "So long without a write counts as quiet. Default: ${DEFAULT-VALUE}.")
    public int quietSeconds = 5;

    @Option(
            names = "--patience",
            paramLabel = "S",
            description = "A wait fails after so long. Default: ${DEFAULT-VALUE}.")
    int timeoutSeconds = 900;

    @Option(names = "--only", paramLabel = "drover|floor", description = "Leaves the other out.")
    @Nullable
    Side only;

    @Option(names = "--drover", paramLabel = "PATH", description = "Another launcher than this checkout's.")
    Path launcher = project.resolve("drover");

    @Option(
            names = "--java",
            paramLabel = "OPTIONS",
            description = "JVM options for Drover, beside the launcher's; 'real' and 'teams' ignore them.")
    public String java = "";

    @Option(
            names = "--floor-java",
            paramLabel = "OPTIONS",
            description = "JVM options for the floor of the simulated edges. Default: ${DEFAULT-VALUE}")
    String floorJava = "-XX:TieredStopAtLevel=4 -XX:MaxInlineLevel=5 -XX:FreqInlineSize=120 -XX:InlineSmallCode=800"
            + " -XX:+UseParallelGC -Xms680m -Xmx680m -Xmn330m";

    @Option(
            names = "--agent-java",
            paramLabel = "OPTIONS",
            description = "JVM options for the real agent, beside the launcher's.")
    String agentJava = "";

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A property for drover run, which also gets DROVER_JAVA_OPTS.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(names = "--json", paramLabel = "FILE", description = "Also writes the figures to this file.")
    public @Nullable Path json;

    public boolean includes(Scenario scenario) {
        return scenarios.isEmpty() ? !WITHOUT_SIMULATOR.contains(scenario) : scenarios.contains(scenario);
    }

    public boolean needsSimulator() {
        return scenarios.isEmpty() || !WITHOUT_SIMULATOR.containsAll(scenarios);
    }

    public boolean includes(Side side) {
        return only == null || only == side;
    }

    public Duration timeout() {
        return Duration.ofSeconds(timeoutSeconds);
    }

    /** Returns how many requests Drover may have in flight to one edge. The floor has the same limit. */
    int concurrency() {
        return Integer.parseInt(property("drover.edge.concurrency"));
    }

    Duration unreachableAfter() {
        return Duration.parse("PT" + property("drover.edge.unreachable-after"));
    }

    private String property(String key) {
        Properties defaults = new Properties();
        try (InputStream in = Files.newInputStream(project.resolve("config/application.properties"))) {
            defaults.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return properties.getOrDefault(key, defaults.getProperty(key));
    }
}
