package dev.drover.placement.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.LabelSelector;
import dev.drover.core.TransportType;
import dev.drover.spi.DialectSet;
import dev.drover.spi.HubView;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.SchedulingContext;
import dev.drover.state.HubCache;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks which edges a policy chooses by selector, count, spread and failover. */
class EdgeChooserTest {
    private static final LabelSelector ALL = new LabelSelector(List.of());

    private static final class Edges implements SchedulingContext {
        final List<EdgeClusterSpec> edges = new ArrayList<>();
        final Map<String, EdgeHealth.State> health = new HashMap<>();
        final Map<String, HeldCopies> holdings = new HashMap<>();
        final Set<String> lost = new HashSet<>();
        Set<String> saved = Set.of();

        /** Each edge is a name, then any of cordoned, draining, suspended, down, lost and unheard, then an @zone. */
        Edges(String... descriptions) {
            for (String each : descriptions) {
                String name = each.split(" ")[0];
                Map<String, String> labels = new HashMap<>(Map.of("name", name));
                if (each.contains("@")) {
                    labels.put("zone", each.substring(each.indexOf('@') + 1));
                }
                edges.add(new EdgeClusterSpec(
                        name,
                        labels,
                        Map.of(),
                        name,
                        TransportType.PUSH,
                        each.contains("cordoned"),
                        each.contains("draining"),
                        each.contains("suspended"),
                        EdgeClusterSpec.UnjoinMode.NO,
                        EdgeClusterSpec.Limits.NONE,
                        1,
                        "",
                        "UTC"));
                if (each.contains("lost")) {
                    lost.add(name);
                }
                EdgeHealth.State state = each.contains("unheard") ? EdgeHealth.State.UNHEARD : EdgeHealth.State.READY;
                health.put(name, each.contains("down") || each.contains("lost") ? EdgeHealth.State.DOWN : state);
            }
        }

        Edges saved(String... names) {
            saved = Set.of(names);
            return this;
        }

        Edges holding(String name, int selected, int held, int unclaimed) {
            holdings.put(name, new HeldCopies(selected, held, unclaimed));
            return this;
        }

        PlacementDecision choose(Integer count) {
            return EdgeChooser.choose(
                    this, new EdgeSelectionSpec(ALL, Optional.ofNullable(count), "zone", Duration.ZERO), "shop");
        }

        @Override
        public Collection<EdgeClusterSpec> edges() {
            return edges;
        }

        @Override
        public HubView hub() {
            return new HubCache("hub-1", DialectSet.builtIn());
        }

        @Override
        public Set<String> savedEdges() {
            return saved;
        }

        @Override
        public EdgeHealth.State health(String edge) {
            return health.get(edge);
        }

        @Override
        public boolean isLostFor(String edge, Duration span) {
            return lost.contains(edge);
        }

        @Override
        public boolean isDownFor(String edge, Duration span) {
            return lost.contains(edge);
        }

        @Override
        public boolean hasPassed(Instant time) {
            return false;
        }

        @Override
        public HeldCopies heldCopies(String edge, PlacementDecision.Details details) {
            return holdings.getOrDefault(edge, new HeldCopies(2, 0, 0));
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
        assertThat(new Edges("a", "b unheard").choose(1)).isInstanceOf(PlacementDecision.Waiting.class);
        assertThat(new Edges("a", "b unheard").saved("a").choose(1).edges()).containsExactly("a");
    }

    @Test
    void aMalformedSelectorFailsTheDecisionRatherThanChoosingNoEdge() {
        LabelSelector malformed = LabelSelector.of(Fixtures.yaml("matchExpressions: [{key: a, operator: Near}]"));
        assertThat(EdgeChooser.choose(
                        new Edges("a"), new EdgeSelectionSpec(malformed, Optional.empty(), "", Duration.ZERO), "shop"))
                .isInstanceOf(PlacementDecision.Failed.class);
    }

    @Property(seed = "2")
    void aDecisionIsStableAndRaisingTheCountMovesNothing(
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
        fleet.health.put("late", EdgeHealth.State.READY);
        assertThat(fleet.choose(count + 1).edges()).containsAll(first);
    }

    @Test
    void aLostEdgeGivesWayToOneThatCanWorkAndDoesNotGetItsPlaceBack() {
        assertThat(new Edges("a lost", "b")
                        .saved("a")
                        .holding("a", 2, 2, 2)
                        .choose(1)
                        .edges())
                .containsExactly("b");
        assertThat(new Edges("a", "b")
                        .saved("b")
                        .holding("a", 2, 2, 2)
                        .choose(1)
                        .edges())
                .containsExactly("b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"b down", "b lost", "b cordoned", "b draining", "b suspended", "b unheard"})
    void aLostEdgeIsKeptWhereNoOtherCanTakeOver(String other) {
        assertThat(new Edges("a lost", other).saved("a").choose(1).edges()).containsExactly("a");
    }

    @Test
    void withoutACountALostEdgeIsKept() {
        assertThat(new Edges("a lost", "b").saved("a", "b").choose(null).edges())
                .containsExactly("a", "b");
    }

    @Test
    void aReplacementComesFromTheZoneThatHasFewest() {
        Edges fleet = new Edges("a1 lost @a", "a2 @a", "b1 @b", "b2 @b", "b3 @b", "none").saved("a1", "b1");
        assertThat(fleet.choose(2).edges()).containsExactly("a2", "b1");
    }

    @Test
    void anEdgeWithoutTheLabelComesLastAndNoWorkMovesForTheSpread() {
        assertThat(new Edges("a1 @a", "a2 @a", "none").choose(2).edges()).containsExactly("a1", "a2");
        Edges renamed =
                new Edges("a1 @a", "a2 @a", "b1 @b").holding("a1", 2, 2, 2).holding("a2", 2, 2, 2);
        assertThat(renamed.choose(2).edges()).containsExactly("a1", "a2");
    }

    @Property(seed = "6")
    void aSpreadIsAsEvenAsTheZonesAllowAndStaysSoAsItGrowsAndShrinks(
            @ForAll @Size(max = 14) List<@IntRange(max = 3) Integer> zones,
            @ForAll @Size(min = 1, max = 5) List<@IntRange(min = 1, max = 10) Integer> counts) {
        Edges fleet = new Edges(IntStream.range(0, zones.size())
                .mapToObj(index -> zones.get(index) + "-" + index + " @" + zones.get(index))
                .toArray(String[]::new));
        for (int count : counts) {
            Set<String> chosen = fleet.choose(count).edges();
            assertThat(chosen).hasSize(Math.min(count, zones.size()));
            assertThat(chosen.containsAll(fleet.saved) || fleet.saved.containsAll(chosen))
                    .isTrue();
            Map<Integer, Long> taken =
                    chosen.stream().collect(Collectors.groupingBy(name -> name.charAt(0) - '0', Collectors.counting()));
            long most = taken.values().stream().reduce(0L, Math::max);
            for (int zone : zones) {
                assertThat(taken.getOrDefault(zone, 0L))
                        .isGreaterThanOrEqualTo(Math.min(most - 1, Collections.frequency(zones, zone)));
            }
            fleet.saved = chosen;
            assertThat(fleet.choose(count).edges()).isEqualTo(chosen);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "b @west, clusters.selector",
        "b draining @east, drain",
        "b cordoned @east, unschedulable",
        "b @east, clusters.count"
    })
    void theSkipReasonOfAnEdgeNamesTheFieldThatRulesItOut(String edge, String field) {
        Edges fleet = new Edges("a @east", edge).saved("a");
        LabelSelector east = new LabelSelector(List.of(new LabelSelector.Requirement("zone", "In", Set.of("east"))));
        EdgeSelectionSpec selectionSpec = new EdgeSelectionSpec(east, Optional.of(1), "", Duration.ZERO);

        assertThat(EdgeChooser.choose(fleet, selectionSpec, "shop").edges()).containsExactly("a");
        assertThat(EdgeChooser.whySkipped(fleet, selectionSpec, fleet.edges.get(1))
                        .field())
                .isEqualTo(field);
    }
}
