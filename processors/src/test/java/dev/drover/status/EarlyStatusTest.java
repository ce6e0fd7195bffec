package dev.drover.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.CopyKey;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import dev.drover.model.Report;
import dev.drover.model.Seen;
import java.util.List;
import org.junit.jupiter.api.Test;

class EarlyStatusTest {
    private static final String WEB = "Deployment.apps/shop/web";
    private static final Report UNHEARD =
            new Report(new CopyKey("b", Fixtures.key(WEB)), false, null, Seen.Condition.NONE);

    private static List<Report> reports(String waitsFor) {
        Seen.Condition condition = new Seen.Condition(new Document("{\"replicas\":1}"), 1, true, waitsFor);
        return List.of(new Report(new CopyKey("a", Fixtures.key(WEB)), true, null, condition), UNHEARD);
    }

    private static boolean isPolicyDue(int storedReady, String storedProblems, String waitsFor) {
        PolicyTally tally = new PolicyTally();
        reports(waitsFor).forEach(tally::add);
        HubObject policy =
                Fixtures.hubObject("Propagation.drover.dev//shop", """
                metadata: {generation: 1}
                status: {observedGeneration: 1, copies: {desired: 2, ready: %d}, problems: [%s],
                         conditions: [{type: Applied, status: 'True'}]}""".formatted(storedReady, storedProblems));
        return EarlyStatus.isDue(policy, tally);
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
        assertThat(EarlyStatus.isDue(ready, reports("broken"))).isTrue();
        assertThat(EarlyStatus.isDue(ready, reports(null))).isFalse();
        assertThat(EarlyStatus.isDue(Fixtures.hubObject(WEB, form.formatted(0)), reports("broken")))
                .isFalse();
    }
}
