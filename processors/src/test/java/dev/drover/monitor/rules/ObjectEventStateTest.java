package dev.drover.monitor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ObjectEventStateTest {
    private final List<String> events = new ArrayList<>();
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private ObjectEventState state = ObjectEventState.NONE;

    /** Shows problems such as {@code a/Rejected} for some seconds. The word {@code ?} is a copy in progress. */
    private void show(int seconds, String... words) {
        List<ProblemEntry> entries = Stream.of(words)
                .filter(word -> !word.equals("?"))
                .map(word -> word.split("/"))
                .map(parts -> new ProblemEntry(
                        parts[0],
                        "web",
                        new Problem(ProblemReason.parse(parts[1]).orElseThrow(), "why")))
                .toList();
        ObjectProblems problems = new ObjectProblems(entries, entries.size() == words.length);
        Instant end = now.plusSeconds(seconds);
        // As in the routes, a look is due only after a change, after an Event, and when the state asks for one.
        while (now.isBefore(end)) {
            state = state.observe(problems, now);
            if (state.due(now).isPresent()) {
                ProblemReason reason = state.due(now).get().reason();
                events.add(reason.text());
                state = state.afterEvent(reason, now);
            } else {
                now = state.nextCheck(now).filter(end::isAfter).orElse(end);
            }
        }
    }

    @Test
    void onlyAChangeOfTheFirstProblemsReasonGivesAnEvent() {
        show(60, "b/NotReady");
        show(60, "a/NotReady", "b/NotReady", "c/Unreachable");
        show(60, "a/NotReady", "c/Rejected");
        show(6000, "a/Rejected");
        show(60, "a/Unreachable");

        assertThat(events).containsExactly("NotReady", "Rejected", "Unreachable");
    }

    @Test
    void theEndOfAProblemGivesNoEventAndMakesItNewsAgain() {
        show(60, "a/Rejected");
        show(1);
        show(60, "a/Rejected");
        show(60);

        assertThat(events).containsExactly("Rejected", "Rejected");
    }

    @Test
    void anEditThatDoesNotCureAProblemRepeatsNoEvent() {
        show(60, "a/NotReady");
        show(60, "?");
        show(60, "?", "b/Held");
        show(60, "a/NotReady");

        assertThat(events).containsExactly("NotReady");
    }

    @Test
    void aCopyThatStaysInProgressHidesNoOtherCopysProblem() {
        show(60, "?", "b/NotReady");
        show(60, "?", "b/Rejected");

        assertThat(events).containsExactly("NotReady", "Rejected");
    }

    @Test
    void edgesThatAreBrieflyNotReadyInTurnGiveNoEvent() {
        show(4, "a/KindMissing");
        show(19, "a/Held");
        show(15, "a/NotReady");
        show(4, "a/NotReady", "b/NotReady");
        show(15, "b/NotReady");
        show(15, "c/NotReady");
        show(60);

        assertThat(events).isEmpty();
        assertThat(state).isEqualTo(ObjectEventState.NONE);
    }

    @Test
    void aStartRepeatsNoEventHoweverLongItsCopiesTakeToShowTheProblem() {
        state = ObjectEventState.ofStoredEvent(ProblemReason.REJECTED);
        show(600, "?");
        show(4);
        show(60, "a/Rejected");

        assertThat(events).isEmpty();
    }

    @Test
    void aProblemThatEndedBeforeTheStartIsNewsWhenItReturns() {
        state = ObjectEventState.ofStoredEvent(ProblemReason.REJECTED);
        show(6);
        show(60, "a/Rejected");

        assertThat(events).containsExactly("Rejected");
    }

    @Test
    void anyFlappingStaysWithinTheBudgetAndTheLastReasonIsAnnounced() {
        String[][] looks = {{}, {"?"}, {"a/Rejected"}, {"b/NotReady"}, {"a/Unreachable", "b/Held"}};
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            events.clear();
            state = ObjectEventState.NONE;
            Instant end = now.plusSeconds(3600);
            while (now.isBefore(end)) {
                show(1 + random.nextInt(40), looks[random.nextInt(looks.length)]);
            }
            assertThat(events).as("seed %d", seed).hasSizeBetween(10, 10 + 12);

            show(310, "a/Conflict");
            assertThat(events).as("seed %d", seed).endsWith("Conflict");
        }
    }
}
