package dev.drover.delivery.rules;

import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.team.PodSecurityLevel;
import dev.drover.core.team.TeamRights;
import dev.drover.core.team.Teams;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TeamAccessTest {
    private static final String SETTINGS = "ConfigMap/shop/settings";
    private static final TeamRights RIGHTS = new TeamRights("edit", PodSecurityLevel.BASELINE);
    private static final DesiredState.Put PUT = Fixtures.put(object(SETTINGS, "{}"), Fixtures.REFUSE.with(RIGHTS));
    private static final TeamAccess CLOSED = new TeamAccess(null, "edit", TeamAccess.conflict("hub-1"), null);

    @SafeVarargs
    private static <T> T pick(Random random, T... values) {
        return values[random.nextInt(values.length)];
    }

    @Property(tries = 300, seed = "23")
    void aRequestGoesExactlyWhenTheEdgeHasTheRightsThatTheCopyCarries(@ForAll Random random) {
        PodSecurityLevel level = pick(random, null, PodSecurityLevel.PRIVILEGED, PodSecurityLevel.BASELINE);
        String role = pick(random, null, "admin", "edit");
        Action planned = pick(
                random,
                new Action.Get(),
                new Action.Create(PUT),
                new Action.Update(PUT, "u", null),
                new Action.PatchAnnotations(PUT, "u", 0),
                new Action.Delete("u", "1"),
                new Action.Wait(Action.Need.JOB_RECORD, null));
        DesiredState desired = pick(random, PUT, new DesiredState.Hold(PUT, "it is suspended", true));

        assertThat(new TeamAccess(level, role, null, null).limit(key(SETTINGS), desired, planned, null))
                .isEqualTo(
                        level == PodSecurityLevel.BASELINE && "edit".equals(role)
                                ? planned
                                : new Action.Wait(Action.Need.TEAM_ACCESS, null));
    }

    @Test
    void aCopyThatIsInSyncStaysSoUnlessItsNamespaceIsClosed() {
        Action inSync = new Action.InSync(null);
        assertThat(TeamAccess.NONE.limit(key(SETTINGS), PUT, inSync, null)).isEqualTo(inSync);
        assertThat(CLOSED.limit(key(SETTINGS), PUT, inSync, null))
                .isEqualTo(new Action.Wait(Action.Need.TEAM_ACCESS, TeamAccess.conflict("hub-1")));
    }

    @ParameterizedTest
    @CsvSource({"'', '', false", "hub-2, restricted, false", "hub-1, baseline, true", "hub-1, restricted, true"})
    void anothersNamespaceIsOpenOnlyWithThisHubsLabel(String label, String level, boolean isOpen) {
        assertThat(meetNamespace(label, level)).isEqualTo(new Action.UseExistingNamespace(isOpen));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "privileged"})
    void anOpenedNamespaceFirstGetsTheGrantsLevel(String level) {
        assertThat(meetNamespace("hub-1", level))
                .isEqualTo(new Action.EnforcePodSecurity("u", "7", PodSecurityLevel.BASELINE));
    }

    @Test
    void aTeamsConflictSuggestsNoFieldThatTheTeamLacks() {
        assertThat(AdoptionRules.decide(object(SETTINGS, "{}"), PUT, "hub-1").toString())
                .contains("choose another name")
                .doesNotContain("onConflict");
    }

    private static Action meetNamespace(String label, String level) {
        String fields = "metadata: {uid: u, resourceVersion: '7', labels: {%s: '%s', %s: '%s'}}"
                .formatted(Teams.NAMESPACE_LABEL, label, PodSecurityLevel.LABEL, level);
        return AdoptionRules.decide(object("Namespace//shop", fields), PUT, "hub-1");
    }
}
