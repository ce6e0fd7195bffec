package dev.drover.sandbox;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Kubernetes release, such as 1.34.3. */
record KubernetesVersion(int minor, int patch) {
    /** What the sandbox installs for a cluster whose version is not chosen. */
    static final KubernetesVersion DEFAULT = new KubernetesVersion(34, 3);

    private static final int OLDEST_MINOR = 27;
    private static final Pattern NUMBER = Pattern.compile("v?1\\.(\\d{1,4})\\.(\\d{1,4})");

    /** Reads a version that a user chose. */
    static KubernetesVersion parse(String text) {
        Matcher number = NUMBER.matcher(text);
        if (!number.matches()) {
            throw new SandboxException("'" + text + "' is not a Kubernetes version; write it in full, like " + DEFAULT);
        }
        KubernetesVersion version = of(number);
        if (version.minor < OLDEST_MINOR) {
            throw new SandboxException("Kubernetes " + version + " is too old; choose 1." + OLDEST_MINOR + " or later");
        }
        return version;
    }

    /** Finds the version in the output of {@code kube-apiserver --version}. */
    static Optional<KubernetesVersion> findIn(String output) {
        return Optional.of(NUMBER.matcher(output)).filter(Matcher::find).map(KubernetesVersion::of);
    }

    private static KubernetesVersion of(Matcher number) {
        return new KubernetesVersion(Integer.parseInt(number.group(1)), Integer.parseInt(number.group(2)));
    }

    @Override
    public String toString() {
        return "1." + minor + "." + patch;
    }
}
