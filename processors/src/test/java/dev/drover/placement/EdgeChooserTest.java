package dev.drover.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.Choice;
import dev.drover.model.Edge;
import dev.drover.model.Fleet;
import dev.drover.model.Health;
import dev.drover.model.LabelSelector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class EdgeChooserTest {
    private static final LabelSelector ALL = new LabelSelector(List.of());

    private static final class Edges implements Fleet {
        final List<Edge> edges = new ArrayList<>();
        final Map<String, Health.State> health = new HashMap<>();
        final Map<String, Holding> holdings = new HashMap<>();
        final Set<String> lost = new HashSet<>();
        Set<String> saved = Set.of();

        /** Each is a name, and then any of cordoned, draining, suspended, down, lost and unheard, and last an @zone. */
        Edges(String... descriptions) {
            for (String each : descriptions) {
                String name = each.split(" ")[0];
                Map<String, String> labels = new HashMap<>(Map.of("name", name));
                if (each.contains("@")) {
                    labels.put("zone", each.substring(each.indexOf('@') + 1));
                }
                edges.add(new Edge(
                        name,
                        labels,
                        Map.of(),
                        name,
                        each.contains("cordoned"),
                        each.contains("draining"),
                        each.contains("suspended"),
                        Edge.Leaving.NO,
                        Edge.Limits.NONE,
                        1,
                        ""));
                if (each.contains("lost")) {
                    lost.add(name);
                }
                Health.State state = each.contains("unheard") ? Health.State.UNHEARD : Health.State.READY;
                health.put(name, each.contains("down") || each.contains("lost") ? Health.State.DOWN : state);
            }
        }

        Edges saved(String... names) {
            saved = Set.of(names);
            return this;
        }

        Edges holding(String name, int selected, int held, int unclaimed) {
            holdings.put(name, new Holding(selected, held, unclaimed));
            return this;
        }

        Choice choose(Integer count) {
            return EdgeChooser.choose(this, new Quota(ALL, Optional.ofNullable(count), "zone", Duration.ZERO), "shop");
        }

        @Override
        public Collection<Edge> edges() {
            return edges;
        }

        @Override
        public Set<String> saved() {
            return saved;
        }

        @Override
        public Health.State health(String edge) {
            return health.get(edge);
        }

        @Override
        public boolean isLostFor(String edge, Duration span) {
            return lost.contains(edge);
        }

        @Override
        public Holding holding(String edge) {
            return holdings.getOrDefault(edge, new Holding(2, 0, 0));
        }
    }

    @Test
    void withoutACountEveryMatchingEdgeIsChosenWhateverItsHealth() {
        assertThat(new Edges("b down", "a", "c unheard").choose(null).edges()).containsExactly("a", "b", "c");
    }

    @Test
    void aCordonedEdgeIsKeptButNotNewlyChosenAndADrainingOneIsNeither() {
        Edges fleet = new Edges("a cordoned", "b cordoned", "c draining").saved("a", "c");
        assertThat(fleet.choose(null).edges()).containsExactly("a");
    }

    @Test
    void aRenamedPolicyStaysOnTheEdgeThatHoldsItsWorkEvenIfCordoned() {
        assertThat(new Edges("a", "b cordoned", "c")
                        .holding("b", 2, 1, 1)
                        .choose(1)
                        .edges())
                .containsExactly("b");
    }

    @Test
    void sharingOneObjectWithAnotherPolicyBringsNoNewWorkToACordonedEdge() {
        assertThat(new Edges("a", "b cordoned")
                        .holding("b", 2, 1, 0)
                        .choose(null)
                        .edges())
                .containsExactly("a");
    }

    @Test
    void aCountIsChosenAmongReadyEdgesAndThenKept() {
        assertThat(new Edges("a down", "b").choose(2).edges()).containsExactly("b");
        assertThat(new Edges("a down", "b").saved("a").choose(1).edges()).containsExactly("a");
    }

    @Test
    void aCountWaitsForAnEdgeThatMayHoldTheWorkUnlessItIsMet() {
        assertThat(new Edges("a", "b unheard").choose(1)).isInstanceOf(Choice.Waiting.class);
        assertThat(new Edges("a", "b unheard").saved("a").choose(1).edges()).containsExactly("a");
    }

    @Test
    void aMalformedSelectorIsNoChoiceRatherThanAnEmptyOne() {
        LabelSelector malformed = LabelSelector.of(Fixtures.yaml("matchExpressions: [{key: a, operator: Near}]"));
        assertThat(EdgeChooser.choose(
                        new Edges("a"), new Quota(malformed, Optional.empty(), "", Duration.ZERO), "shop"))
                .isInstanceOf(Choice.Failed.class);
    }

    @Property(seed = "2")
    void aChoiceIsStableAndGrowingItMovesNothing(
            @ForAll @Size(max = 12) List<@IntRange(max = 4) Integer> states,
            @ForAll @IntRange(min = 1, max = 6) int count) {
        List<String> words = List.of("", "", "cordoned", "draining", "down");
        Edges fleet = new Edges(IntStream.range(0, states.size())
                .mapToObj(index -> "e" + index + " " + words.get(states.get(index)))
                .toArray(String[]::new));
        Set<String> first = fleet.choose(count).edges();
        assertThat(first).hasSize((int)
                Math.min(count, states.stream().filter(state -> state < 2).count()));
        Collections.reverse(fleet.edges);
        assertThat(fleet.choose(count).edges()).isEqualTo(first);
        fleet.saved = first;
        fleet.edges.addAll(new Edges("late").edges);
        fleet.health.put("late", Health.State.READY);
        assertThat(fleet.choose(count + 1).edges()).containsAll(first);
    }
}
