package dev.drover.kube.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.WatchStallMonitor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchStallDetectorTest {
    private static final String EVENTS = "{\"type\":\"DELETED\"}\n";

    private final WatchStallMonitor stallMonitor = new WatchStallMonitor();
    private final List<String> probes = new ArrayList<>();
    private long now;
    private ApiResponse answer = new ApiResponse(200, EVENTS);
    private final WatchStallDetector stallDetector = detectorOf("/api/v1/configmaps");

    private WatchStallDetector detectorOf(String collection) {
        WatchStallDetector made = new WatchStallDetector(
                stallMonitor, this::nanos, collection, WatchStallDetector.PROBE_INTERVAL, from -> {
                    probes.add(collection + "@" + from);
                    return CompletableFuture.completedFuture(answer);
                });
        stallMonitor.add(made);
        made.isStalled("5");
        return made;
    }

    private long nanos() {
        return Duration.ofSeconds(now).toNanos();
    }

    private boolean isStalledAt(long second, String version) {
        now = second;
        return stallDetector.isStalled(version);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "200 | {\"type\":\"MODIFIED\"} | true",
                "200 | {\"type\":\"ERROR\",\"object\":{\"code\":410}} | true",
                "410 | '' | true",
                "200 | '' | false",
                "200 | {\"type\":\"BOOKMARK\"} | false",
                "200 | <html> | true",
                "429 | '' | false",
                "503 | '' | true",
                "0 | timeout | true"
            })
    void aSilentWatchHasStalledIfTheProbeFindsEventsOrFails(int code, String body, boolean isStalled) {
        answer = new ApiResponse(code, body);
        assertThat(isStalledAt(29, "5")).isFalse();
        assertThat(probes).isEmpty();
        assertThat(isStalledAt(30, "5")).isFalse();
        assertThat(isStalledAt(34, "5")).isEqualTo(isStalled);
        assertThat(probes).containsExactly("/api/v1/configmaps@5");
    }

    @Test
    void aWatchThatGetsTheEventsTooIsHealthy() {
        isStalledAt(30, "5");
        assertThat(isStalledAt(34, "6")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "/api/v1/configmaps, /api/v1/namespaces/a/configmaps/b?x=y, true",
        "/api/v1/configmaps, /api/v1/namespaces/a/configmaps?x=y, true",
        "/api/v1/configmaps, /api/v1/namespaces/a/secrets/configmaps, false",
        "/api/v1/namespaces, /api/v1/namespaces/a?x=y, true",
        "/api/v1/namespaces, /api/v1/namespaces/a/secrets/b, false",
        "/apis/a.io/v1/things, /apis/a.io/v1/things/b/status?x=y, true",
        "/apis/a.io/v1/things, /apis/b.io/v1/things/b, false"
    })
    void aWriteThatItsWatchDoesNotShowIsProbedSooner(String collection, String path, boolean isProbed) {
        WatchStallDetector other = detectorOf(collection);
        now = 1;
        stallMonitor.onWrite(path, nanos());
        now = 5;
        other.isStalled("5");
        assertThat(probes).hasSize(isProbed ? 1 : 0);
    }

    @Test
    void aFailedProbeHasTheOtherWatchesProbedAtOnce() {
        now = 29;
        WatchStallDetector other = detectorOf("/api/v1/secrets");
        answer = new ApiResponse(0, "timeout");
        isStalledAt(30, "5");

        other.isStalled("5");

        assertThat(other.isStalled("5")).isTrue();
        assertThat(stallDetector.isStalled("5")).isTrue();
    }

    @Test
    void oneStallMakesTheServersOtherWatchesSuspect() {
        now = 20;
        WatchStallDetector other = detectorOf("/api/v1/secrets");
        isStalledAt(30, "5");
        assertThat(isStalledAt(34, "5")).isTrue();
        now = 38;
        other.isStalled("5");
        assertThat(probes).contains("/api/v1/secrets@5");
    }
}
