package dev.drover.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.spi.PlacementDecision;
import dev.drover.status.rules.PolicyCounts;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PodDiagnosisCacheTest {
    private static final CopyKey WEB = copy("a");

    private final PodDiagnosisCache cache = new PodDiagnosisCache();
    private final HubObject shop = policy("shop", "{}");

    private List<CopyKey> newlyListed = List.of();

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
        PolicyCounts counts = new PolicyCounts();
        copies.forEach(copy -> counts.add(new CopyReport(
                copy, true, null, new ObservedCopy.StatusDigest(CanonicalJson.EMPTY, 1, true, "0 of 1"))));
        newlyListed = cache.appendDiagnoses(policy, counts);
        return counts.summary(new PlacementDecision.Waiting(), 1, Set.of(), null).problems().stream()
                .map(entry -> entry.problem().message())
                .toList();
    }

    @Test
    void onlyListedWorkloadsAreReadAndEachIsEnqueuedOnce() {
        show(shop, List.of(new CopyKey("a", Fixtures.key("Widget/shop/w"))));
        assertThat(newlyListed).isEmpty();
        show(shop, copies("e", 500));
        assertThat(newlyListed).hasSize(20);
        show(shop, copies("e", 500));
        assertThat(newlyListed).isEmpty();
    }

    @Test
    void aCopyIsReadUntilNoPolicyShowsIt() {
        HubObject other = policy("other", "{}");
        show(shop, List.of(WEB));
        show(other, List.of(WEB));
        assertThat(cache.record(WEB, Optional.of("why"))).containsOnly(shop.key(), other.key());
        assertThat(cache.record(WEB, Optional.of("why"))).isEmpty();
        show(shop, List.of());
        assertThat(show(other, List.of(WEB))).containsExactly("0 of 1; worst pod: why");
        cache.forget(other.key());
        assertThat(cache.isListed(WEB)).isFalse();
    }

    @Test
    void aDiagnosisOutlastsARestartAndAFewFailedReads() {
        HubObject written = policy("shop", """
                {problems: [{cluster: a, object: Deployment shop/web, reason: NotReady,
                             message: '0 of 1; worst pod: why'}]}""");
        show(written, List.of(WEB));
        cache.record(WEB, Optional.empty());
        cache.record(WEB, Optional.empty());
        assertThat(show(written, List.of(WEB))).containsExactly("0 of 1; worst pod: why");
        cache.record(WEB, Optional.empty());
        assertThat(show(written, List.of(WEB))).containsExactly("0 of 1");
    }

    @Test
    void theMoreThereAreTheLessOftenEachIsRead() {
        IntStream.range(0, 50).forEach(each -> show(policy("p" + each, "{}"), copies(each + "-", 20)));
        assertThat(cache.interval()).isEqualTo(Duration.ofSeconds(200));
    }
}
