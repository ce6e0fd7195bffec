package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.camel.queue.DeclaredQueue;
import dev.drover.camel.queue.WorkComponent;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteLinter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The strings through which the route files and the Java meet. */
class RouteContractTest {
    static List<Path> routeFiles() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("."))) {
            return files.filter(file -> file.toString().endsWith(".yaml"))
                    .sorted()
                    .toList();
        }
    }

    private static JsonNode read(Path file) throws IOException {
        return MemoryHub.yaml("routes:\n" + Files.readString(file));
    }

    @ParameterizedTest
    @MethodSource("routeFiles")
    void aRouteFileNamesOnlyDeclaredHeaderValuesAndQueues(Path file) throws IOException {
        assertThat(RouteLinter.headerFaults(read(file))).isEmpty();
        assertThat(RouteLinter.queueFaults(read(file))).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("routeFiles")
    void everyChoiceCoversAllCasesAndFailsOnAnyOther(Path file) throws IOException {
        assertThat(RouteLinter.choiceFaults(read(file))).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("routeFiles")
    void aRouteIdStartsWithDroverAndRepeatsTheNameOfADirectEndpoint(Path file) throws IOException {
        assertThat(read(file).findValues("route")).isNotEmpty().allSatisfy(route -> {
            String id = route.path("id").asText();
            assertThat(id).startsWith("drover-");
            assertThat(route.at("/from/uri").asText())
                    .matches(uri -> !uri.startsWith("direct:") || uri.equals("direct:" + id));
        });
    }

    @Test
    void everyDeclaredQueueHasAConsumer() throws IOException {
        List<String> sources = new ArrayList<>();
        for (Path file : routeFiles()) {
            read(file)
                    .findValues("from")
                    .forEach(from -> sources.add(from.path("uri").asText().split("\\?")[0]));
        }

        assertThat(DeclaredQueue.values())
                .allSatisfy(queue -> assertThat(sources).contains("work:" + queue.uriName()));
    }

    @Test
    void aQueueThatIsNotDeclaredCannotBeUsed() {
        WorkComponent queues = new WorkComponent(null, null, System::nanoTime, null);
        queues.setCamelContext(new DefaultCamelContext());

        assertThatThrownBy(() -> queues.createEndpoint("work:copys"))
                .hasMessageContaining("there is no queue work:copys");
    }

    @Test
    void theLinterFindsEachKindOfMistake() {
        JsonNode route = MemoryHub.yaml("""
                routes:
                - to: work:copys?urgent=true
                - bean: {ref: text, method: strip}
                - bean: {ref: text, method: stripp}
                - choice:
                    when:
                      - simple: "${header.DroverVerdict} in 'Wanted,Unwonted,Unknown'"
                        steps:
                          - choice:
                              when: [{method: {ref: absent, method: isEmpty}, steps: []}]
                    otherwise: {steps: []}
                """);

        assertThat(RouteLinter.queueFaults(route)).containsExactly("work:copys is not declared");
        assertThat(RouteLinter.headerFaults(route)).containsExactly("DroverVerdict is never Unwonted");
        assertThat(RouteLinter.beanFaults(route, Map.of("text", "")::get))
                .containsExactly("there is no text.stripp", "there is no absent.isEmpty");
        assertThat(RouteLinter.choiceFaults(route))
                .containsExactly(
                        "the otherwise of the choice on [DroverVerdict] does not fail",
                        "the choice on DroverVerdict lacks Unwanted",
                        "the choice on [] has no otherwise");
    }

    /** Dashboards and alerts select on these, so a release may add a value but never change one. */
    @Test
    void theLabelValuesOfMetricsAreThoseThatWereReleased() {
        assertValues("DroverAction", "Create Update Mark Adopt TakeOver Delete Release Inspect Survey Vet");
        assertValues("DroverAction", "ReadSchema TraceJob");
        assertValues(
                "DroverRequestOutcome", "Written TakenOver NameTaken Found Absent Vetted Surveyed Stale Unanswered");
        assertValues("DroverRequestOutcome", "Lacking Immutable Refused Obstructed Unrecognised SchemaRead");
        assertValues("DroverRequestOutcome", "JobNeverCreated JobMayHaveRun");
        assertValues("DroverMailboxWrite", "PutWork DropWork PutIndex Build");
        assertValues("DroverMailboxOutcome", "Written Unanswered Refused");
        assertValues("DroverHubOutcome", "WRITTEN STALE INVALID FAILED");
        assertThat(List.of(DeclaredQueue.values())).map(DeclaredQueue::uriName).contains("""
                census copies discovery edge-namespaces edges events fleet hub-namespaces kcp-locations kcp-marks
                kcp-records kcp-volumes kubestellar-costly-queries kubestellar-queries kubestellar-records
                kubestellar-transforms lease mailbox mailboxes mailroom pods policies reports rollouts safeguards
                status transforms unwanted""".split("\\s+"));
    }

    private static void assertValues(String header, String values) {
        assertThat(RouteLinter.HEADER_VALUES.get(header)).contains(values.split(" "));
    }
}
