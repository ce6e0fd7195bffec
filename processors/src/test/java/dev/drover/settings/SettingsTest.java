package dev.drover.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.core.DroverException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @Test
    void setOutranksTheEnvironmentWhichOutranksTheDefault() {
        Map<String, String> environment = Map.of("DROVER_EDGE_UNREACHABLE_AFTER", "2M", "DROVER_HTTP_PORT", "1");
        Settings settings = Settings.load(Map.of("Drover.HTTP.port", " 2\r"), environment);
        assertThat(settings.httpPort()).isEqualTo(2);
        assertThat(settings.unreachableAfter()).isEqualTo(Duration.ofMinutes(2));
        assertThat(settings.httpHost()).isEqualTo("127.0.0.1");
        assertThat(settings.hubId()).isEmpty();
    }

    @Test
    void theBrakeIsOnAndObservingIsOffUnlessSet() {
        Settings defaults = Settings.load(Map.of(), Map.of());
        assertThat(defaults.brakeObjects()).contains(500);
        assertThat(defaults.brakeEdges()).contains(10);
        assertThat(defaults.isObserving()).isFalse();
        Settings changed = Settings.load(Map.of("drover.brake.edges", "Off"), Map.of("DROVER_OBSERVE", "TRUE"));
        assertThat(changed.brakeEdges()).isEmpty();
        assertThat(changed.isObserving()).isTrue();
    }

    @Test
    void theLogIsTextUnlessJsonIsAskedFor() {
        assertThat(Settings.load(Map.of(), Map.of()).logsJson()).isFalse();
        assertThat(Settings.load(Map.of(), Map.of("DROVER_LOG_FORMAT", "JSON")).logsJson())
                .isTrue();
    }

    @Test
    void credentialCommandsComeFromBothSourcesAndReachNoRoute() {
        Settings settings = Settings.load(
                Map.of("drover.edge.exec.gke", "newer"),
                Map.of("DROVER_EDGE_EXEC_EKS_EU", "aws eks", "DROVER_EDGE_EXEC_GKE", "older"));
        assertThat(settings.credentialCommands()).containsOnlyKeys("eks-eu", "gke");
        assertThat(settings.credentialCommands().get("gke").words()).containsExactly("newer");
        assertThat(settings.all().stringPropertyNames()).noneMatch(key -> key.contains("exec"));
    }

    @Test
    void theGatewayIsOffUntilItHasAPortAndThenNamesEachMissingProperty() {
        assertThat(Settings.load(Map.of(), Map.of()).gateway()).isEmpty();

        Map<String, String> set = new HashMap<>(Map.of("drover.gateway.port", "8443"));
        for (String key : List.of("drover.gateway.tls-cert", "drover.gateway.tls-key", "drover.gateway.url")) {
            assertThatThrownBy(Settings.load(set, Map.of())::gateway).hasMessageContaining("needs " + key);
            set.put(key, key.endsWith("url") ? " HTTPS://gateway.example/fleet/ " : "a.pem");
        }

        Path file = Path.of("a.pem");
        assertThat(Settings.load(set, Map.of()).gateway())
                .contains(new GatewaySettings(
                        "127.0.0.1", 8443, file, file, "https://gateway.example/fleet", Optional.empty()));
    }

    @ParameterizedTest
    @CsvSource({
        "drover.http.prot, 1, use one of",
        "camel.main.name, x, use one of",
        "drover.http.port, 70000, from 0 to 65535",
        "drover.http.allowed-hosts, https://fleet.example, without a scheme",
        "drover.http.allowed-hosts, fleet.example:443, or a port",
        "drover.edge.concurrency, 0, from 1 to 256",
        "drover.edge.unreachable-after, 20, such as 20s",
        "drover.brake.objects, many, or off",
        "drover.brake.edges, -1, or off",
        "drover.gateway.port, 0, from 1 to 65535",
        "drover.gateway.url, gateway.example:8443, such as https://HOST:PORT",
        "drover.gateway.url, http://gateway.example, such as https://HOST:PORT",
        "drover.gateway.url, https://0.0.0.0:8443, that agents can dial",
        "drover.gateway.url, https://gateway.example?a=b, no query",
        "drover.gateway.url, https://me:pw@gateway.example, no user or password",
        "drover.observe, maybe, true or false",
        "drover.log.format, xml, text or json",
        "drover.edge.exec.a_b, true, inner hyphens",
        "drover.edge.exec.eks, ' ', is empty",
        "drover.hub.id, {{env:HOME}}, lower-case"
    })
    void aMistakeIsNamedWithItsRemedy(String key, String value, String remedy) {
        assertThatThrownBy(() -> Settings.load(Map.of(key, value), Map.of()))
                .isInstanceOf(DroverException.class)
                .hasMessageContainingAll(key, remedy);
    }
}
