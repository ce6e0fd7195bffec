package dev.drover.status;

import static dev.drover.status.AbandonedStatusDetector.MAX_SILENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AbandonedStatusDetectorTest {
    private static final String WIDGET = "Widget.example.com/shop/w";

    private long now;
    private final AbandonedStatusDetector detector = new AbandonedStatusDetector(() -> now);

    private static HubObject widget(String manager, int generation, int observed, String ready) {
        String fields = """
                metadata: {generation: %d, managedFields: [{manager: %s, fieldsV1: {'f:status': {'f:any': {}}}}]}
                status: {observedGeneration: %d, conditions: [{type: Ready, status: '%s'}]}""";
        return Fixtures.hubObject(WIDGET, fields.formatted(generation, manager, observed, ready));
    }

    private Optional<Duration> timeLeft(HubObject object, boolean isEdgeReady) {
        ObservedCopy.StatusDigest condition =
                new ObservedCopy.StatusDigest(CanonicalJson.EMPTY, 0, true, isEdgeReady ? null : "it is broken");
        return detector.timeLeft(
                object, List.of(new CopyReport(new CopyKey("a", object.key()), true, null, condition)), true);
    }

    @ParameterizedTest
    @CsvSource({
        "operator, 2, True, true, false",
        "operator, 2, True, false, true",
        "operator, 2, False, false, false",
        "operator, 2, False, true, false",
        "operator, 1, True, true, true",
        "route.mirror, 1, True, true, false",
        "route.mirror, 1, True, false, true",
        "route.mirror, 1, False, true, true"
    })
    void afterAStartOnlyAStatusThatLooksWrongIsTimed(
            String manager, int observed, String ready, boolean isEdgeReady, boolean isTimed) {
        assertThat(timeLeft(widget(manager, 2, observed, ready), isEdgeReady).isPresent())
                .isEqualTo(isTimed);
    }

    @Test
    void aControllersNotReadyIsTimedOnceTheEdgesRecover() {
        HubObject object = widget("operator", 1, 1, "False");
        assertThat(timeLeft(object, false)).isEmpty();
        assertThat(timeLeft(object, true)).hasValue(MAX_SILENCE);
    }

    @Test
    void anEditStartsTheTimerAndTheExternalWritersNextWriteStopsIt() {
        assertThat(timeLeft(widget("route.mirror", 1, 1, "True"), true)).isEmpty();
        assertThat(timeLeft(widget("route.mirror", 2, 1, "True"), true)).hasValue(MAX_SILENCE);
        now += Duration.ofMinutes(10).toNanos();
        assertThat(timeLeft(widget("route.mirror", 2, 1, "True"), true)).hasValue(Duration.ofMinutes(5));
        assertThat(timeLeft(widget("route.mirror", 2, 2, "True"), true)).isEmpty();
    }

    @Test
    void aWriterThatWritesBackIsLeftAloneUntilItsStatusHasBeenRightOrTheObjectIsEdited() {
        HubObject object = widget("operator", 1, 1, "True");
        timeLeft(object, false);
        now += Duration.ofMinutes(16).toNanos();
        assertThat(timeLeft(object, false)).hasValue(Duration.ZERO);

        detector.recordWrite(object.key());
        assertThat(timeLeft(object, false)).isEmpty();
        now += Duration.ofDays(7).toNanos();
        assertThat(timeLeft(object, false)).isEmpty();
        assertThat(timeLeft(object, true)).isEmpty();
        assertThat(timeLeft(object, false)).hasValue(MAX_SILENCE);

        detector.recordWrite(object.key());
        assertThat(timeLeft(object, false)).isEmpty();
        assertThat(timeLeft(widget("operator", 2, 1, "True"), false)).hasValue(MAX_SILENCE);
    }
}
