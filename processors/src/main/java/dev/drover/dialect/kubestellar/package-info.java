/** The KubeStellar dialect: BindingPolicies, transforms and status return. Its route file is kubestellar.yaml. */
package dev.drover.dialect.kubestellar;
