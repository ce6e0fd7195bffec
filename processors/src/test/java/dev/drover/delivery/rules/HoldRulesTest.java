package dev.drover.delivery.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.RemovalMode;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class HoldRulesTest {
    private final PlannerCaseBuilder settings = new PlannerCaseBuilder("ConfigMap/shop/settings");

    private String word(DesiredState desired) {
        return ((Action.NoOp) settings.decide(new DesiredState.Hold(desired, "it is held", false)))
                .problem()
                .message();
    }

    @Test
    void aHoldSaysWhatItKeepsBack() {
        assertThat(word(settings.put())).isEqualTo("it would be created, but it is held");
        assertThat(word(settings.finding("labels: {drover.dev/released-by: hub-1}")
                        .put()))
                .contains("adopted");
        assertThat(word(settings.holding("old", "").put())).contains("updated");
        assertThat(word(new DesiredState.Remove(RemovalMode.AS_RECORDED))).contains("deleted");
        assertThat(word(new DesiredState.Remove(RemovalMode.RELEASE))).contains("released");
    }

    @Test
    void aCopyThatIsRightCountsAllTheSame() {
        assertThat(settings.holding("new", "").decide(new DesiredState.Hold(settings.put(), "", false)))
                .isEqualTo(new Action.InSync(null));
    }

    @Property(seed = "5")
    void theOnlyWriteUnderAHoldIsTheRecordThatItAllows(@ForAll long seed) {
        Random random = new Random(seed);
        PlannerCaseBuilder any = new PlannerCaseBuilder(
                        List.of("ConfigMap/shop/a", "Job.batch/shop/a", "Namespace//shop")
                                .get(random.nextInt(3)))
                .terms(DeletionPolicy.values()[random.nextInt(2)], random.nextBoolean())
                .origin(new DesiredState.Origin("uid", Fixtures.ORIGIN.policies(), random.nextBoolean()))
                .noting(PlannerInput.Flag.values()[random.nextInt(PlannerInput.Flag.values().length)]);
        if (random.nextBoolean()) {
            any.holding(random.nextBoolean() ? "old" : "new", random.nextBoolean() ? "earlier" : "");
        }
        List<RequestOutcome> outcomes = List.of(
                new RequestOutcome.Absent(),
                new RequestOutcome.Immutable(),
                new RequestOutcome.DryRunPassed(),
                new RequestOutcome.TakenOver("u", "7"),
                new RequestOutcome.ContentsListed(List.of()));
        boolean keepsRecord = random.nextBoolean();
        Action action = any.after(outcomes.get(random.nextInt(outcomes.size())))
                .decide(new DesiredState.Hold(
                        random.nextBoolean()
                                ? any.put()
                                : new DesiredState.Remove(
                                        RemovalMode.values()[random.nextInt(RemovalMode.values().length)]),
                        "",
                        keepsRecord));
        boolean isSent = action instanceof Action.Write || action instanceof Action.DryRunCreate;
        assertThat(!isSent || (keepsRecord && action instanceof Action.PatchAnnotations))
                .as("%s", action)
                .isTrue();
    }
}
