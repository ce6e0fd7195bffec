package dev.drover.status.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy;
import java.util.List;
import org.junit.jupiter.api.Test;

class EarlyStatusRulesTest {
    private static final String WEB = "Deployment.apps/shop/web";
    private static final CopyReport UNHEARD =
            new CopyReport(new CopyKey("b", Fixtures.key(WEB)), false, null, ObservedCopy.StatusDigest.NONE);

    private static List<CopyReport> reports(String waitsFor) {
        ObservedCopy.StatusDigest condition =
                new ObservedCopy.StatusDigest(new CanonicalJson("{\"replicas\":1}"), 1, true, waitsFor);
        return List.of(new CopyReport(new CopyKey("a", Fixtures.key(WEB)), true, null, condition), UNHEARD);
    }

    private static boolean isPolicyDue(int storedReady, String storedProblems, String waitsFor) {
        PolicyCounts counts = new PolicyCounts();
        reports(waitsFor).forEach(counts::add);
        HubObject policy =
                Fixtures.hubObject("Propagation.drover.dev//shop", """
                metadata: {generation: 1}
                status: {observedGeneration: 1, copies: {desired: 2, ready: %d}, problems: [%s],
                         conditions: [{type: Applied, status: 'True'}]}""".formatted(storedReady, storedProblems));
        return EarlyStatusRules.isDue(policy, counts);
    }

    @Test
    void aPolicyIsWrittenEarlyOnlyForAProblemThatItDoesNotShow() {
        String listed = "{cluster: a, object: Deployment shop/web, reason: NotReady, message: broken}";
        assertThat(isPolicyDue(2, "", "broken")).isTrue();
        assertThat(isPolicyDue(1, "", "broken")).isTrue();
        assertThat(isPolicyDue(1, listed, "broken")).isFalse();
        assertThat(isPolicyDue(2, "", null)).isFalse();
    }

    @Test
    void anObjectIsWrittenEarlyOnlyToTakeBackItsReadiness() {
        String form = "spec: {replicas: 1}\nstatus: {observedGeneration: 1, updatedReplicas: 1, availableReplicas: %d}";
        HubObject ready = Fixtures.hubObject(WEB, form.formatted(1));
        assertThat(EarlyStatusRules.isDue(ready, reports("broken"))).isTrue();
        assertThat(EarlyStatusRules.isDue(ready, reports(null))).isFalse();
        assertThat(EarlyStatusRules.isDue(Fixtures.hubObject(WEB, form.formatted(0)), reports("broken")))
                .isFalse();
    }
}
