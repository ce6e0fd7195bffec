package dev.drover.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import dev.drover.model.Report;
import dev.drover.model.Seen;
import dev.drover.status.PolicyTally;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PodNotesTest {
    private static final CopyKey WEB = copy("a");

    private final PodNotes notes = new PodNotes();
    private final HubObject shop = policy("shop", "{}");

    private static CopyKey copy(String edge) {
        return new CopyKey(edge, Fixtures.key("Deployment.apps/shop/web"));
    }

    private static List<CopyKey> copies(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(each -> copy(prefix + each)).toList();
    }

    private static HubObject policy(String name, String status) {
        return Fixtures.hubObject("Propagation.drover.dev//" + name, "status: " + status);
    }

    /** The messages of a policy whose copies are all not ready. */
    private List<String> show(HubObject policy, List<CopyKey> copies) {
        PolicyTally tally = new PolicyTally();
        copies.forEach(
                copy -> tally.add(new Report(copy, true, null, new Seen.Condition(Document.EMPTY, 1, true, "0 of 1"))));
        notes.explain(policy, tally);
        return tally.summary(new Choice.Waiting(), 1, Set.of(), null).problems().stream()
                .map(finding -> finding.problem().message())
                .toList();
    }

    @Test
    void onlyTheWorkloadsOnShowAreReadAndEachIsAskedForOnce() {
        show(shop, List.of(new CopyKey("a", Fixtures.key("Widget/shop/w"))));
        assertThat(notes.takeUnread()).isEmpty();
        show(shop, copies("e", 500));
        assertThat(notes.takeUnread()).hasSize(20);
        show(shop, copies("e", 500));
        assertThat(notes.takeUnread()).isEmpty();
    }

    @Test
    void aCopyIsReadUntilNoPolicyShowsIt() {
        HubObject other = policy("other", "{}");
        show(shop, List.of(WEB));
        show(other, List.of(WEB));
        assertThat(notes.record(WEB, Optional.of("why"))).containsOnly(shop.key(), other.key());
        assertThat(notes.record(WEB, Optional.of("why"))).isEmpty();
        show(shop, List.of());
        assertThat(show(other, List.of(WEB))).containsExactly("0 of 1; worst pod: why");
        notes.forget(other.key());
        assertThat(notes.isShown(WEB)).isFalse();
    }

    @Test
    void wordsOutlastARestartAndAFewLostAnswers() {
        HubObject written = policy("shop", """
                {problems: [{cluster: a, object: Deployment shop/web, reason: NotReady,
                             message: '0 of 1; worst pod: why'}]}""");
        show(written, List.of(WEB));
        notes.record(WEB, Optional.empty());
        notes.record(WEB, Optional.empty());
        assertThat(show(written, List.of(WEB))).containsExactly("0 of 1; worst pod: why");
        notes.record(WEB, Optional.empty());
        assertThat(show(written, List.of(WEB))).containsExactly("0 of 1");
    }

    @Test
    void theMoreThereAreTheLessOftenEachIsRead() {
        IntStream.range(0, 50).forEach(each -> show(policy("p" + each, "{}"), copies(each + "-", 20)));
        assertThat(notes.interval()).isEqualTo(Duration.ofSeconds(200));
    }
}
