package dev.drover.itest.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.SharedFleetExtension;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.sandbox.Ports;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Tests that each mistake in starting {@code drover run} gets one line: the cause, a semicolon, and the remedy. */
@ExtendWith(SharedFleetExtension.class)
class BadInputIT {
    private final TestFleet fleet;
    private final Path hub;

    @TempDir
    Path folder;

    BadInputIT(TestFleet fleet) {
        this.fleet = fleet;
        this.hub = fleet.hub.kubeconfig();
    }

    @Test
    void aKubeconfigThatIsNotThereIsNamed() {
        Path missing = folder.resolve("missing.yaml");
        refusal(missing).names(missing, "does not exist").advises("check the path");
    }

    @Test
    void accentedLettersArePrintedInAnAsciiLocale() throws IOException {
        Files.writeString(folder.resolve("route.yaml"), "- from: {uri: 'direct:a', steps: [{café: {}}]}");
        refusal(List.of("run", "--kubeconfig", hub, "--http-port", 0, "--routes", folder), Map.of("LC_ALL", "C"))
                .names("café");
    }

    @Test
    void withNoKubeconfigAtAllItSaysHowToGiveOne() {
        refusal(List.of("run", "--http-port", 0), Map.of())
                .names("no kubeconfig")
                .advises("--kubeconfig");
    }

    @Test
    void aMalformedKubeconfigIsNamedAndNotQuoted() throws IOException {
        Path malformed = Files.writeString(folder.resolve("hub.yaml"), "users:\n- user: {token: hunter2, ]\n");
        Refusal refusal = refusal(malformed).names(malformed, "line 2").advises("kubectl config view");
        assertThat(refusal.cause()).doesNotContain("hunter2");
    }

    @Test
    void aHubThatDoesNotAnswerIsNamedByItsAddress() throws IOException {
        // A socket that is bound and does not listen: the port is ours, and refuses every connection.
        try (Socket deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(Ports.LOOPBACK, 0));
            String address = "https://" + Ports.LOOPBACK + ":" + deaf.getLocalPort();
            Path kubeconfig = Files.writeString(
                    folder.resolve("hub.yaml"), Files.readString(hub).replaceFirst("https://\\S+", address));
            refusal(kubeconfig).names("cannot reach the hub", address).advises("check that it runs");
        }
    }

    @Test
    void aClusterWithoutTheCrdsIsSentToInstall() {
        refusal(fleet.edges.get(0).kubeconfig()).names("CRDs are not installed").advises("drover install");
    }

    @Test
    void anUnknownPropertyIsAnsweredWithTheKnownOnes() {
        refusal(hub, "--set", "drover.edge.concurency=4")
                .names("drover.edge.concurency")
                .advises("drover.edge.concurrency");
    }

    @Test
    void aBadValueIsAnsweredWithTheFormThatItMustHave() {
        refusal(hub, "--set", "drover.edge.unreachable-after=soon")
                .names("drover.edge.unreachable-after", "'soon'")
                .advises("a duration such as 20s");
    }

    @Test
    void aBadValueInTheEnvironmentNamesItsVariable() {
        refusal(List.of("run", "--kubeconfig", hub, "--http-port", 0), Map.of("DROVER_EDGE_CONCURRENCY", "many"))
                .names("DROVER_EDGE_CONCURRENCY", "'many'")
                .advises("a whole number");
    }

    @Test
    void anUnknownFlagIsSentToTheHelp() {
        refusal(hub, "--rotues", folder).names("unknown flag --rotues").advises("drover run --help");
    }

    @Test
    void aPortInUseIsNamed() throws IOException {
        try (ServerSocket taken = new ServerSocket()) {
            taken.bind(new InetSocketAddress(Ports.LOOPBACK, 0));
            refusal(List.of("run", "--kubeconfig", hub, "--http-port", taken.getLocalPort()), Map.of())
                    .names(Ports.LOOPBACK + ":" + taken.getLocalPort(), "in use")
                    .advises("--http-port");
        }
    }

    @Test
    void aMissingRoutesFolderStopsTheStart() {
        Path missing = folder.resolve("routes");
        refusal(hub, "--routes", missing).names(missing, "is not there").advises("--routes");
    }

    @Test
    void anEmptyRoutesFolderStopsTheStart() {
        refusal(hub, "--routes", folder).names(folder, "no .yaml file").advises("add one");
    }

    @Test
    void aRouteThatIsNotYamlIsNamedWithItsLine() throws IOException {
        Path file = routeWithStep("log: {message: ]");
        refusal(hub, "--routes", folder).names(file, "line 5").advises("correct or remove it");
    }

    @Test
    void aRouteWithAnUnknownStepIsNamedWithTheStep() throws IOException {
        Path file = routeWithStep("setBoddy: {constant: x}");
        refusal(hub, "--routes", folder).names(file, "setBoddy").advises("correct or remove it");
    }

    @Test
    void aRouteWithAnUnknownComponentIsNamedWithTheComponent() throws IOException {
        Path file = routeWithStep("to: carrier-pigeon:loft");
        refusal(hub, "--routes", folder).names(file, "carrier-pigeon").advises("correct or remove it");
    }

    private Path routeWithStep(String step) throws IOException {
        return Files.writeString(folder.resolve("mine.yaml"), """
                - route:
                    from:
                      uri: direct:drover-transform
                      steps:
                        - %s
                """.formatted(step));
    }

    private static Refusal refusal(Path kubeconfig, Object... flags) {
        List<Object> arguments = new ArrayList<>(List.of("run", "--kubeconfig", kubeconfig, "--http-port", 0));
        arguments.addAll(List.of(flags));
        return refusal(arguments, Map.of());
    }

    private static Refusal refusal(List<Object> arguments, Map<String, String> env) {
        ChildProcess.Exit exit = ChildProcess.drover(arguments, env).awaitExit();
        assertThat(exit.code()).as("the exit code, after %s", exit.err()).isIn(1, 2);
        assertThat(exit.out()).isEmpty();
        assertThat(exit.err())
                .hasLineCount(1)
                .startsWith("drover: ")
                .contains("; ")
                .doesNotContain("Exception");
        int remedy = exit.err().lastIndexOf("; ");
        return new Refusal(exit.err().substring(0, remedy), exit.err().substring(remedy));
    }

    private record Refusal(String cause, String remedy) {
        Refusal names(Object... parts) {
            List.of(parts).forEach(part -> assertThat(cause).contains(part.toString()));
            return this;
        }

        Refusal advises(String advice) {
            assertThat(remedy).contains(advice);
            return this;
        }
    }
}
