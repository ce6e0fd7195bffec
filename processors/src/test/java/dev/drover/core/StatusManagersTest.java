package dev.drover.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks how the field managers of a status are classified. */
class StatusManagersTest {
    private static final String STATUS = "fieldsV1: {'f:status': {'f:phase': {}}}";

    private static StatusManagers managers(String entries) {
        return StatusManagers.of(Fixtures.yaml("entries: [" + entries + "]").path("entries"));
    }

    @ParameterizedTest
    @CsvSource({
        "kube-controller-manager, true, false",
        "kubectl, false, true",
        "kubectl-edit, false, true",
        "operator, false, false"
    })
    void aManagerIsKnownByItsName(String name, boolean isController, boolean isManual) {
        StatusManagers managers = managers("{manager: %s, %s}".formatted(name, STATUS));
        assertThat(managers.hasController()).isEqualTo(isController);
        assertThat(managers.hasManualEdit()).isEqualTo(isManual);
        assertThat(managers.unclassified().contains(name)).isEqualTo(!isController && !isManual);
    }

    @Test
    void aRouteIsKnownByItsPrefix() {
        StatusManagers managers = managers("{manager: route.mirror, %s}".formatted(STATUS));
        assertThat(managers.routes()).containsExactly("route.mirror");
        assertThat(managers.unclassified()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"09, false", "10, true", "11, true"})
    void aManagerNoLongerCountsOnceDroverHasWrittenAfterIt(String second, boolean counts) {
        String entry = "{manager: %s, time: '2026-01-01T00:00:%sZ', " + STATUS + "}";
        for (String manager : List.of("route.mirror", "operator")) {
            StatusManagers managers =
                    managers(entry.formatted(manager, second) + ", " + entry.formatted("drover", "10"));
            assertThat(managers.notOverwritten().contains(manager)).isEqualTo(counts);
        }
    }

    @Test
    void aManagerThatAddedAFinalizerIsAControllerUnlessThatCameWithTheSpec() {
        String form = "{manager: a, %s}, {manager: a, fieldsV1: {'f:metadata': {'f:finalizers': {}}, %s: {}}}";
        assertThat(managers(form.formatted(STATUS, "other")).hasController()).isTrue();
        assertThat(managers(form.formatted(STATUS, "'f:spec'")).hasController()).isFalse();
    }

    @Test
    void aManagerThatWroteBeforeDroverIsNotTheLastWriter() {
        String form = "{manager: a, time: t2, %s}, {manager: drover, time: %s, %1$s}";
        assertThat(managers(form.formatted(STATUS, "t1")).lastWriter()).contains("a");
        assertThat(managers(form.formatted(STATUS, "t3")).lastWriter()).isEmpty();
    }
}
