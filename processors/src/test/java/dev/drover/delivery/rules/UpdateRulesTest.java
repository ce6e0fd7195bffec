package dev.drover.delivery.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpdateRulesTest {
    private final PlannerCaseBuilder settings = new PlannerCaseBuilder("ConfigMap/shop/settings");

    private static DesiredState.Origin origin(String id, String recreate) {
        return DesiredState.Origin.of(
                "u",
                Fixtures.ORIGIN.policies(),
                Fixtures.object(id, "metadata: {annotations: {drover.dev/recreate: '" + recreate + "'}}"));
    }

    @Test
    void createOnlyCreatesAndRecordsButNeverUpdates() {
        assertThat(settings.terms(DeletionPolicy.DELETE, true).decide()).isInstanceOf(Action.Create.class);
        assertThat(settings.holding("old", "").decide()).isEqualTo(new Action.InSync(null));
        assertThat(settings.terms(DeletionPolicy.ORPHAN, true).decide()).isInstanceOf(Action.PatchAnnotations.class);
    }

    @Test
    void aNamespaceThatOnlyItsContentsNeedKeepsItsRecord() {
        settings.holding("old", "")
                .terms(DeletionPolicy.ORPHAN, true)
                .origin(new DesiredState.Origin("", List.of(), false));
        assertThat(settings.decide()).isEqualTo(new Action.InSync(null));
    }

    @Test
    void theRuleIsRecordedEvenWhereTheUpdateIsRefused() {
        assertThat(settings.holding("old", "")
                        .terms(DeletionPolicy.ORPHAN, false)
                        .decide())
                .isInstanceOf(Action.Update.class);
        assertThat(settings.noting(PlannerInput.Flag.REFUSED).decide()).isInstanceOf(Action.PatchAnnotations.class);
    }

    @Test
    void aCopyIsDeletedToBeMadeAnewOnlyOnceItsSuccessorIsVetted() {
        settings.holding("old", "").origin(origin("ConfigMap/shop/a", "True"));
        assertThat(settings.decide()).isInstanceOf(Action.Update.class);
        assertThat(settings.after(new RequestOutcome.Immutable()).decide()).isInstanceOf(Action.DryRunCreate.class);
        assertThat(settings.after(new RequestOutcome.DryRunPassed()).decide()).isEqualTo(new Action.Delete("u", "7"));
        assertThat(settings.origin(origin("ConfigMap/shop/a", "no")).decide()).isInstanceOf(Action.Update.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Namespace//a",
                "CustomResourceDefinition.apiextensions.k8s.io//a",
                "PersistentVolumeClaim/shop/a",
                "PersistentVolume//a",
                "Job.batch/shop/a"
            })
    void whatHoldsDataOrRunsOnceIsNeverMadeAnew(String id) {
        assertThat(origin(id, "true").recreates()).isFalse();
    }

    @Test
    void aContestedCopyIsLeftAloneForAWhile() {
        Action.Wait wait =
                (Action.Wait) settings.noting(PlannerInput.Flag.CONTESTED).decide();
        assertThat(wait.problem().reason()).isEqualTo(ProblemReason.CONTESTED);
        assertThat(settings.holding("new", "").decide()).isEqualTo(new Action.InSync(null));
    }
}
