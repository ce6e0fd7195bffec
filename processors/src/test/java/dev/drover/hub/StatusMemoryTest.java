package dev.drover.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatusMemoryTest {
    private static final Document FULL = Document.of(Fixtures.yaml("phase: Up"));
    private static final List<Document> CANDIDATES = List.of(FULL, Document.EMPTY);

    private final StatusMemory memory = new StatusMemory();

    private static HubObject at(int version) {
        return Fixtures.hubObject("Widget/shop/w", "metadata: {resourceVersion: '" + version + "'}");
    }

    @Test
    void aStatusThatTheHubStoredInAnotherFormIsNotSentAgain() {
        memory.record(new StatusWrite(at(1), FULL, false), new StatusWriter.Result(StatusWriter.Verdict.WRITTEN, "2"));
        assertThat(memory.choose(at(1), List.of(Document.EMPTY)))
                .as("before the watch shows the write")
                .isEmpty();
        assertThat(memory.choose(at(2), CANDIDATES)).isEmpty();
        assertThat(memory.choose(at(3), CANDIDATES))
                .as("after someone else's write")
                .contains(FULL);
    }

    @Test
    void anInvalidStatusGivesWayToTheNextAndShowsUntilItChanges() {
        memory.record(new StatusWrite(at(1), FULL, false), new StatusWriter.Result(StatusWriter.Verdict.INVALID, "no"));
        assertThat(memory.choose(at(1), CANDIDATES)).contains(Document.EMPTY);
        assertThat(memory.refusal(at(1).key())).isPresent();
        Document other = Document.of(Fixtures.yaml("phase: Down"));
        assertThat(memory.choose(at(1), List.of(other))).contains(other);
        assertThat(memory.refusal(at(1).key())).isEmpty();
    }
}
