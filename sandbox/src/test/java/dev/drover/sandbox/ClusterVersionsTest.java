package dev.drover.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterVersionsTest {
    @Test
    void aClustersOwnVersionOutranksTheOneForAll() {
        ClusterVersions versions = ClusterVersions.of("edge-1=v1.29.4", "1.32.3");
        assertThat(versions.chosenFor("edge-1")).contains("1.29.4");
        assertThat(versions.chosenFor("hub")).contains("1.32.3");
        assertThat(versions.choices()).containsExactly("1.32.3", "edge-1=1.29.4");
        assertThat(ClusterVersions.of("hub=1.29.4").chosenFor("edge-1")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.29                    | is not a Kubernetes version
            hub=                    | is not a Kubernetes version
            hub=../1.29.4           | is not a Kubernetes version
            1.26.9                  | 1.26.9 is too old
            hub=1.29.4 hub=1.32.3   | both Kubernetes 1.29.4 and 1.32.3 are chosen for hub
            edge-3=1.29.4           | clusters are hub, edge-1, edge-2
            """)
    void aBadChoiceIsRefusedBeforeAnythingStarts(String choices, String cause) {
        assertThatThrownBy(() -> Sandbox.start(2, ClusterVersions.of(choices.split(" "))))
                .isInstanceOf(SandboxException.class)
                .hasMessageContaining(cause);
    }
}
