package dev.drover.kube;

import dev.drover.model.DroverException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.fabric8.kubernetes.client.utils.OpenIDConnectionUtils;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The ID token of a kubeconfig's {@code oidc} auth-provider. Once it has expired, the issuer is asked for the next. */
record OidcLogin(Config config, String subject) implements Supplier<KubeconfigToken.Lease> {
    @Override
    public KubeconfigToken.Lease get() {
        Map<String, String> values = config.getAuthProvider().getConfig();
        String held = values.getOrDefault("id-token", "");
        boolean isDue = values.containsKey("refresh-token") && OpenIDConnectionUtils.idTokenExpired(config);
        String token = isDue ? renew(values, held) : held;
        return KubeconfigToken.Lease.unlimited(KubeconfigSettings.token(token, subject));
    }

    private String renew(Map<String, String> values, String expired) {
        if (!values.containsKey("idp-certificate-authority-data") && config.getCaCertData() == null) {
            throw noToken("the kubeconfig has no idp-certificate-authority-data to check the issuer with");
        }
        try {
            String token = OpenIDConnectionUtils.resolveOIDCTokenFromAuthConfig(
                            config,
                            values,
                            HttpClientUtils.getHttpClientFactory().newBuilder())
                    .orTimeout(30, TimeUnit.SECONDS)
                    .join();
            // When the issuer refuses, fabric8 hands back the token that it was given.
            if (token == null || token.equals(expired)) {
                throw noToken("it did not accept the refresh-token. Log in again");
            }
            return token;
        } catch (CompletionException | IllegalArgumentException | KubernetesClientException e) {
            throw noToken(Failures.describe(e));
        }
    }

    private DroverException noToken(String cause) {
        return new DroverException("the OIDC issuer of " + subject + " gave no new token: " + cause);
    }

    /** Leaves the config out, since it holds tokens. */
    @Override
    public String toString() {
        return subject;
    }
}
