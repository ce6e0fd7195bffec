package dev.drover.status.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class InputDigestHistoryTest {
    private static final Set<String> READ = Set.of("ConfigMap", "Secret");

    private final InputDigestHistory history = new InputDigestHistory();

    @Test
    void aStatusForAnyStateSinceTheStartWillDo() {
        history.add(READ, Map.of("ConfigMap", "2"));
        history.add(READ, Map.of("ConfigMap", "3", "Secret", "1"));
        assertThat(history.outdatedKinds(Map.of("ConfigMap", "1"))).containsExactly("ConfigMap");
        assertThat(history.outdatedKinds(Map.of("ConfigMap", "2"))).isEmpty();
        assertThat(history.outdatedKinds(Map.of("ConfigMap", "3", "Secret", "1")))
                .isEmpty();
    }

    @Test
    void theFirstObjectOfAKindAndTheDeletionOfTheLastBothCount() {
        history.add(READ, Map.of("ConfigMap", "1"));
        assertThat(history.outdatedKinds(Map.of("Secret", "1", "Widget", "1"))).containsExactly("ConfigMap", "Secret");
    }
}
