package dev.drover.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.core.DroverException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiPathsTest {
    @Test
    void aNameStaysOneSegment() {
        assertThat(ApiPaths.object("rbac.authorization.k8s.io/v1", "roles", "shop", "a b?c#d..e"))
                .isEqualTo("/apis/rbac.authorization.k8s.io/v1/namespaces/shop/roles/a%20b%3Fc%23d..e");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop/services/web/proxy", ".", ".."})
    void textThatWouldLeadToAnotherResourceIsRefused(String text) {
        assertThatThrownBy(() -> ApiPaths.collection("v1", "configmaps", text))
                .isInstanceOf(DroverException.class)
                .hasMessageContaining("'" + text + "' cannot be");
        assertThatThrownBy(() -> ApiPaths.object("v1", "configmaps", "shop", text))
                .isInstanceOf(DroverException.class);
    }
}
