package dev.drover.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.hub.StatusWrite;
import dev.drover.hub.StatusWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatusWriteHistoryTest {
    private static final CanonicalJson FULL = CanonicalJson.of(Fixtures.yaml("phase: Up"));
    private static final List<CanonicalJson> CANDIDATES = List.of(FULL, CanonicalJson.EMPTY);

    private final StatusWriteHistory history = new StatusWriteHistory();

    private static HubObject at(int version) {
        return Fixtures.hubObject("Widget/shop/w", "metadata: {resourceVersion: '" + version + "'}");
    }

    @Test
    void aStatusThatTheHubStoredInAnotherFormIsNotSentAgain() {
        history.record(new StatusWrite(at(1), FULL, false), new StatusWriter.Result(StatusWriter.Outcome.WRITTEN, "2"));
        assertThat(history.firstWorthSending(at(1), List.of(CanonicalJson.EMPTY)))
                .as("before the watch shows the write")
                .isEmpty();
        assertThat(history.firstWorthSending(at(2), CANDIDATES)).isEmpty();
        assertThat(history.firstWorthSending(at(3), CANDIDATES))
                .as("after someone else's write")
                .contains(FULL);
    }

    @Test
    void anInvalidStatusGivesWayToTheNextAndShowsUntilItChanges() {
        history.record(
                new StatusWrite(at(1), FULL, false), new StatusWriter.Result(StatusWriter.Outcome.INVALID, "no"));
        assertThat(history.firstWorthSending(at(1), CANDIDATES)).contains(CanonicalJson.EMPTY);
        assertThat(history.refusal(at(1).key())).isPresent();
        CanonicalJson other = CanonicalJson.of(Fixtures.yaml("phase: Down"));
        assertThat(history.firstWorthSending(at(1), List.of(other))).contains(other);
        assertThat(history.refusal(at(1).key())).isEmpty();
    }
}
