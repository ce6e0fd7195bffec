package dev.drover.monitor.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.monitor.rules.ListPage;
import dev.drover.monitor.rules.Since;
import dev.drover.monitor.rules.TimelineEvent;
import dev.drover.monitor.rules.TimelineEvent.EventType;
import dev.drover.monitor.rules.TimelineEvent.Names;
import dev.drover.monitor.rules.TimelineEvent.Scope;
import dev.drover.monitor.rules.TimelineEvent.Topic;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private static final ObjectKey SHOP = new ObjectKey(Kind.PROPAGATION, "", "shop");
    private static final ObjectKey LOGS = new ObjectKey(Kind.PROPAGATION, "", "logs");
    private static final Topic FAILED = new Topic(EventType.PROBLEM, "Rejected", List.of(SHOP));

    private final Timeline timeline = new Timeline();

    private void fail(String object, String edge, long time) {
        timeline.add(FAILED, object, edge, Since.exactly(time), "said by " + edge);
    }

    private List<TimelineEvent> read(Scope scope) {
        return timeline.read(scope, List.of(), 0).items();
    }

    private static Scope onEdge(String edge) {
        return new Scope(List.of(), edge, Set.of());
    }

    @Test
    void whatHappensToManyObjectsOnTheSameEdgesIsOneLine() {
        for (int edge = 0; edge < 10_000; edge++) {
            for (String object : List.of("d", "c", "b", "a")) {
                fail(object, "e" + edge, edge);
            }
        }

        assertThat(read(Scope.FLEET))
                .containsExactly(new TimelineEvent(
                        FAILED,
                        Since.exactly(0),
                        9999,
                        new Names(List.of("a", "b", "c"), 4),
                        new Names(List.of("e0", "e1", "e2"), 10_000),
                        ""));
    }

    @Test
    void anEdgeIsToldNeitherAnothersObjectNorAnothersMessage() {
        fail("web", "a", 1);
        fail("web", "b", 2);
        fail("db", "c", 3);

        assertThat(read(Scope.FLEET)).map(TimelineEvent::message).containsExactly("said by c", "");
        assertThat(read(onEdge("b"))).singleElement().satisfies(event -> {
            assertThat(event.objects().first()).containsExactly("web");
            assertThat(event.edges().first()).containsExactly("b");
            assertThat(event.message()).isEmpty();
        });
        assertThat(read(onEdge("stranger"))).isEmpty();
    }

    @Test
    void aPauseOrALongRunStartsANewLineAndAKnownTimeNeverSharesOneWithAnUnknown() {
        long gap = Timeline.MAX_GAP.toMillis();
        fail("web", "a", 0);
        fail("web", "b", gap + 1);
        timeline.add(FAILED, "web", "c", Since.atLeast(gap + 2), "");
        assertThat(read(Scope.FLEET)).map(event -> event.first().isExact()).containsExactly(false, true, true);

        IntStream.range(0, 15).forEach(minute -> fail("db", "e" + minute, (10 + minute) * gap));
        assertThat(read(Scope.FLEET)).map(event -> event.edges().total()).startsWith(4, 11);
    }

    @Test
    void aCellHasItsPolicysAndItsEdgesEventsAndThoseThatTheHubStores() {
        Topic revision = new Topic(EventType.ROLLOUT, "Revision", List.of(SHOP));
        TimelineEvent stored = new TimelineEvent(revision, Since.exactly(0), 0, Names.NONE, Names.NONE, "");
        timeline.add(Topic.of(EventType.STARTED), "", "", Since.exactly(1), "");
        timeline.add(new Topic(EventType.EDITED, "", List.of(SHOP)), "web", "", Since.exactly(2), "");
        timeline.add(new Topic(EventType.DELETED, "", List.of(LOGS)), "agent", "", Since.exactly(3), "");
        timeline.add(Topic.of(EventType.JOINED), "", "a", Since.exactly(4), "");
        timeline.add(Topic.of(EventType.LEFT), "", "b", Since.exactly(5), "");
        fail("web", "b", 6);

        assertThat(timeline.read(new Scope(List.of(SHOP), "a", Set.of(SHOP, LOGS)), List.of(stored), 0)
                        .items())
                .map(event -> event.topic().type())
                .containsExactly(EventType.JOINED, EventType.EDITED, EventType.STARTED, EventType.ROLLOUT);
    }

    @Test
    void itKeepsOnlyTheLatestEntriesAndTheirEdgesKeepTheirNamesWhileOthersComeAndGo() {
        int added = 4 * Timeline.MAX_ENTRIES;
        IntStream.range(0, added).forEach(index -> fail("o" + index, "e" + index, index));

        assertThat(read(onEdge("e0"))).isEmpty();
        for (int offset = 0; offset < Timeline.MAX_ENTRIES; offset += 10 * ListPage.SIZE) {
            ListPage<TimelineEvent> page = timeline.read(Scope.FLEET, List.of(), offset);
            assertThat(page.total()).isEqualTo(Timeline.MAX_ENTRIES);
            assertThat(page.items())
                    .hasSize(ListPage.SIZE)
                    .allSatisfy(event -> assertThat(event.edges().first()).containsExactly("e" + event.last()));
        }
    }
}
