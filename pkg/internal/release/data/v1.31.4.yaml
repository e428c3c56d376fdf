# Written by pkg/internal/release/generate. Do not edit.
components:
  kube-apiserver:
    admissionPlugins: AlwaysAdmit AlwaysDeny AlwaysPullImages CertificateApproval
      CertificateSigning CertificateSubjectRestriction ClusterTrustBundleAttest DefaultIngressClass
      DefaultStorageClass DefaultTolerationSeconds DenyServiceExternalIPs EventRateLimit
      ExtendedResourceToleration ImagePolicyWebhook LimitPodHardAntiAffinityTopology
      LimitRanger MutatingAdmissionWebhook NamespaceAutoProvision NamespaceExists
      NamespaceLifecycle NodeRestriction OwnerReferencesPermissionEnforcement PersistentVolumeClaimResize
      PodNodeSelector PodSecurity PodTolerationRestriction Priority ResourceQuota
      RuntimeClass ServiceAccount StorageObjectInUseProtection TaintNodesByCondition
      ValidatingAdmissionPolicy ValidatingAdmissionWebhook
    flags: admission-control admission-control-config-file advertise-address aggregator-reject-forwarding-redirect
      allow-metric-labels allow-metric-labels-manifest allow-privileged anonymous-auth
      api-audiences apiserver-count audit-log-batch-buffer-size audit-log-batch-max-size
      audit-log-batch-max-wait audit-log-batch-throttle-burst audit-log-batch-throttle-enable
      audit-log-batch-throttle-qps audit-log-compress audit-log-format audit-log-maxage
      audit-log-maxbackup audit-log-maxsize audit-log-mode audit-log-path audit-log-truncate-enabled
      audit-log-truncate-max-batch-size audit-log-truncate-max-event-size audit-log-version
      audit-policy-file audit-webhook-batch-buffer-size audit-webhook-batch-max-size
      audit-webhook-batch-max-wait audit-webhook-batch-throttle-burst audit-webhook-batch-throttle-enable
      audit-webhook-batch-throttle-qps audit-webhook-config-file audit-webhook-initial-backoff
      audit-webhook-mode audit-webhook-truncate-enabled audit-webhook-truncate-max-batch-size
      audit-webhook-truncate-max-event-size audit-webhook-version authentication-config
      authentication-token-webhook-cache-ttl authentication-token-webhook-config-file
      authentication-token-webhook-version authorization-config authorization-mode
      authorization-policy-file authorization-webhook-cache-authorized-ttl authorization-webhook-cache-unauthorized-ttl
      authorization-webhook-config-file authorization-webhook-version bind-address
      cert-dir client-ca-file cloud-config cloud-provider contention-profiling cors-allowed-origins
      debug-socket-path default-not-ready-toleration-seconds default-unreachable-toleration-seconds
      default-watch-cache-size delete-collection-workers disable-admission-plugins
      disable-http2-serving disabled-metrics egress-selector-config-file emulated-version
      enable-admission-plugins enable-aggregator-routing enable-bootstrap-token-auth
      enable-garbage-collector enable-logs-handler enable-priority-and-fairness encryption-provider-config
      encryption-provider-config-automatic-reload endpoint-reconciler-type etcd-cafile
      etcd-certfile etcd-compaction-interval etcd-count-metric-poll-period etcd-db-metric-poll-interval
      etcd-healthcheck-timeout etcd-keyfile etcd-prefix etcd-readycheck-timeout etcd-servers
      etcd-servers-overrides event-ttl external-hostname feature-gates goaway-chance
      help http2-max-streams-per-connection kubelet-certificate-authority kubelet-client-certificate
      kubelet-client-key kubelet-port kubelet-preferred-address-types kubelet-read-only-port
      kubelet-timeout kubernetes-service-node-port lease-reuse-duration-seconds livez-grace-period
      log-flush-frequency log-json-info-buffer-size log-json-split-stream log-text-info-buffer-size
      log-text-split-stream logging-format max-connection-bytes-per-sec max-mutating-requests-inflight
      max-requests-inflight min-request-timeout oidc-ca-file oidc-client-id oidc-groups-claim
      oidc-groups-prefix oidc-issuer-url oidc-required-claim oidc-signing-algs oidc-username-claim
      oidc-username-prefix peer-advertise-ip peer-advertise-port peer-ca-file permit-address-sharing
      permit-port-sharing profiling proxy-client-cert-file proxy-client-key-file request-timeout
      requestheader-allowed-names requestheader-client-ca-file requestheader-extra-headers-prefix
      requestheader-group-headers requestheader-username-headers runtime-config secure-port
      service-account-extend-token-expiration service-account-issuer service-account-jwks-uri
      service-account-key-file service-account-lookup service-account-max-token-expiration
      service-account-signing-key-file service-cluster-ip-range service-node-port-range
      show-hidden-metrics-for-version shutdown-delay-duration shutdown-send-retry-after
      shutdown-watch-termination-grace-period storage-backend storage-initialization-timeout
      storage-media-type strict-transport-security-directives tls-cert-file tls-cipher-suites
      tls-min-version tls-private-key-file tls-sni-cert-key token-auth-file tracing-config-file
      v version vmodule watch-cache watch-cache-sizes
    gates: APIListChunking APIResponseCompression APIServerIdentity APIServerTracing
      APIServingWithRoutine AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint
      AllAlpha AllBeta AllowDNSOnlyNodeCSR AllowInsecureKubeletCertificateSigningRequests
      AllowServiceLBStatusOnNonLB AnonymousAuthConfigurableEndpoints AnyVolumeDataSource
      AppArmor AppArmorFields AuthorizeNodeWithSelectors AuthorizeWithSelectors CPUManager
      CPUManagerPolicyAlphaOptions CPUManagerPolicyBetaOptions CPUManagerPolicyOptions
      CRDValidationRatcheting CSIMigrationPortworx CSIVolumeHealth CloudControllerManagerWebhook
      CloudDualStackNodeIPs ClusterTrustBundle ClusterTrustBundleProjection ComponentSLIs
      ConcurrentWatchObjectDecode ConsistentListFromCache ContainerCheckpoint ContextualLogging
      CoordinatedLeaderElection CronJobsScheduledAnnotation CrossNamespaceVolumeDataSource
      CustomCPUCFSQuotaPeriod CustomResourceFieldSelectors DRAControlPlaneController
      DevicePluginCDIDevices DisableAllocatorDualWrite DisableCloudProviders DisableKubeletCloudCredentialProviders
      DisableNodeKubeProxyVersion DynamicResourceAllocation EfficientWatchResumption
      ElasticIndexedJob EventedPLEG ExecProbeTimeout GracefulNodeShutdown GracefulNodeShutdownBasedOnPodPriority
      HPAContainerMetrics HPAScaleToZero HonorPVReclaimPolicy ImageMaximumGCAge ImageVolume
      InPlacePodVerticalScaling InTreePluginPortworxUnregister InformerResourceVersion
      JobBackoffLimitPerIndex JobManagedBy JobPodFailurePolicy JobPodReplacementPolicy
      JobSuccessPolicy KMSv1 KMSv2 KMSv2KDF KubeProxyDrainingTerminatingNodes KubeletCgroupDriverFromCRI
      KubeletInUserNamespace KubeletPodResourcesDynamicResources KubeletPodResourcesGet
      KubeletSeparateDiskGC KubeletTracing LegacyServiceAccountTokenCleanUp LoadBalancerIPMode
      LocalStorageCapacityIsolationFSQuotaMonitoring LogarithmicScaleDown LoggingAlphaOptions
      LoggingBetaOptions MatchLabelKeysInPodAffinity MatchLabelKeysInPodTopologySpread
      MaxUnavailableStatefulSet MemoryManager MemoryQoS MinDomainsInPodTopologySpread
      MultiCIDRServiceAllocator MutatingAdmissionPolicy NFTablesProxyMode NewVolumeManagerReconstruction
      NodeInclusionPolicyInPodTopologySpread NodeLogQuery NodeOutOfServiceVolumeDetach
      NodeSwap OpenAPIEnums PDBUnhealthyPodEvictionPolicy PersistentVolumeLastPhaseTransitionTime
      PodAndContainerStatsFromCRI PodDeletionCost PodDisruptionConditions PodHostIPs
      PodIndexLabel PodLifecycleSleepAction PodReadyToStartContainersCondition PodSchedulingReadiness
      PortForwardWebsockets ProcMountType QOSReserved RecoverVolumeExpansionFailure
      RecursiveReadOnlyMounts RelaxedEnvironmentVariableValidation ReloadKubeletServerCertificateFile
      RemainingItemCount ResilientWatchCacheInitialization ResourceHealthStatus RetryGenerateName
      RotateKubeletServerCertificate RuntimeClassInImageCriApi SELinuxMount SELinuxMountReadWriteOncePod
      SchedulerQueueingHints SeparateCacheWatchRPC SeparateTaintEvictionController
      ServerSideApply ServerSideFieldValidation ServiceAccountTokenJTI ServiceAccountTokenNodeBinding
      ServiceAccountTokenNodeBindingValidation ServiceAccountTokenPodNodeInfo ServiceTrafficDistribution
      SidecarContainers SizeMemoryBackedVolumes StableLoadBalancerNodeSet StatefulSetAutoDeletePVC
      StatefulSetStartOrdinal StorageNamespaceIndex StorageVersionAPI StorageVersionHash
      StorageVersionMigrator StrictCostEnforcementForVAP StrictCostEnforcementForWebhooks
      StructuredAuthenticationConfiguration StructuredAuthorizationConfiguration SupplementalGroupsPolicy
      TopologyAwareHints TopologyManagerPolicyAlphaOptions TopologyManagerPolicyBetaOptions
      TopologyManagerPolicyOptions TranslateStreamCloseWebsocketRequests UnauthenticatedHTTP2DOSMitigation
      UnknownVersionInteroperabilityProxy UserNamespacesPodSecurityStandards UserNamespacesSupport
      ValidatingAdmissionPolicy VolumeAttributesClass VolumeCapacityPriority WatchBookmark
      WatchCacheInitializationPostStartHook WatchFromStorageWithoutResourceVersion
      WatchList WatchListClient WinDSR WinOverlay WindowsHostNetwork ZeroLimitedNominalConcurrencyShares
    lockedOn: APIListChunking AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint
      AppArmor AppArmorFields CPUManager CloudDualStackNodeIPs DevicePluginCDIDevices
      DisableCloudProviders DisableKubeletCloudCredentialProviders EfficientWatchResumption
      ElasticIndexedJob HPAContainerMetrics JobPodFailurePolicy KMSv2 KMSv2KDF KubeProxyDrainingTerminatingNodes
      LegacyServiceAccountTokenCleanUp LogarithmicScaleDown MinDomainsInPodTopologySpread
      NewVolumeManagerReconstruction NodeOutOfServiceVolumeDetach PDBUnhealthyPodEvictionPolicy
      PersistentVolumeLastPhaseTransitionTime PodDisruptionConditions PodHostIPs PodSchedulingReadiness
      RemainingItemCount ServerSideApply ServerSideFieldValidation StableLoadBalancerNodeSet
      StatefulSetStartOrdinal ValidatingAdmissionPolicy WatchBookmark ZeroLimitedNominalConcurrencyShares
  kube-controller-manager:
    flags: allocate-node-cidrs allow-metric-labels allow-metric-labels-manifest attach-detach-reconcile-sync-period
      authentication-kubeconfig authentication-skip-lookup authentication-token-webhook-cache-ttl
      authentication-tolerate-lookup-failure authorization-always-allow-paths authorization-kubeconfig
      authorization-webhook-cache-authorized-ttl authorization-webhook-cache-unauthorized-ttl
      bind-address cert-dir cidr-allocator-type client-ca-file cloud-config cloud-provider
      cluster-cidr cluster-name cluster-signing-cert-file cluster-signing-duration
      cluster-signing-key-file cluster-signing-kube-apiserver-client-cert-file cluster-signing-kube-apiserver-client-key-file
      cluster-signing-kubelet-client-cert-file cluster-signing-kubelet-client-key-file
      cluster-signing-kubelet-serving-cert-file cluster-signing-kubelet-serving-key-file
      cluster-signing-legacy-unknown-cert-file cluster-signing-legacy-unknown-key-file
      concurrent-cron-job-syncs concurrent-deployment-syncs concurrent-endpoint-syncs
      concurrent-ephemeralvolume-syncs concurrent-gc-syncs concurrent-horizontal-pod-autoscaler-syncs
      concurrent-job-syncs concurrent-namespace-syncs concurrent-rc-syncs concurrent-replicaset-syncs
      concurrent-resource-quota-syncs concurrent-service-endpoint-syncs concurrent-service-syncs
      concurrent-serviceaccount-token-syncs concurrent-statefulset-syncs concurrent-ttl-after-finished-syncs
      concurrent-validating-admission-policy-status-syncs configure-cloud-routes contention-profiling
      controller-start-interval controllers disable-attach-detach-reconcile-sync disable-force-detach-on-timeout
      disable-http2-serving disabled-metrics emulated-version enable-dynamic-provisioning
      enable-garbage-collector enable-hostpath-provisioner enable-leader-migration
      endpoint-updates-batch-period endpointslice-updates-batch-period external-cloud-volume-plugin
      feature-gates flex-volume-plugin-dir help horizontal-pod-autoscaler-cpu-initialization-period
      horizontal-pod-autoscaler-downscale-stabilization horizontal-pod-autoscaler-initial-readiness-delay
      horizontal-pod-autoscaler-sync-period horizontal-pod-autoscaler-tolerance http2-max-streams-per-connection
      kube-api-burst kube-api-content-type kube-api-qps kubeconfig large-cluster-size-threshold
      leader-elect leader-elect-lease-duration leader-elect-renew-deadline leader-elect-resource-lock
      leader-elect-resource-name leader-elect-resource-namespace leader-elect-retry-period
      leader-migration-config legacy-service-account-token-clean-up-period log-flush-frequency
      log-json-info-buffer-size log-json-split-stream log-text-info-buffer-size log-text-split-stream
      logging-format master max-endpoints-per-slice min-resync-period mirroring-concurrent-service-endpoint-syncs
      mirroring-endpointslice-updates-batch-period mirroring-max-endpoints-per-subset
      namespace-sync-period node-cidr-mask-size node-cidr-mask-size-ipv4 node-cidr-mask-size-ipv6
      node-eviction-rate node-monitor-grace-period node-monitor-period node-startup-grace-period
      permit-address-sharing permit-port-sharing profiling pv-recycler-increment-timeout-nfs
      pv-recycler-minimum-timeout-hostpath pv-recycler-minimum-timeout-nfs pv-recycler-pod-template-filepath-hostpath
      pv-recycler-pod-template-filepath-nfs pv-recycler-timeout-increment-hostpath
      pvclaimbinder-sync-period requestheader-allowed-names requestheader-client-ca-file
      requestheader-extra-headers-prefix requestheader-group-headers requestheader-username-headers
      resource-quota-sync-period root-ca-file route-reconciliation-period secondary-node-eviction-rate
      secure-port service-account-private-key-file service-cluster-ip-range show-hidden-metrics-for-version
      terminated-pod-gc-threshold tls-cert-file tls-cipher-suites tls-min-version
      tls-private-key-file tls-sni-cert-key unhealthy-zone-threshold use-service-account-credentials
      v version vmodule
    gates: APIListChunking APIResponseCompression APIServerIdentity APIServerTracing
      APIServingWithRoutine AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint
      AllAlpha AllBeta AllowDNSOnlyNodeCSR AllowInsecureKubeletCertificateSigningRequests
      AllowServiceLBStatusOnNonLB AnonymousAuthConfigurableEndpoints AnyVolumeDataSource
      AppArmor AppArmorFields AuthorizeNodeWithSelectors AuthorizeWithSelectors CPUManager
      CPUManagerPolicyAlphaOptions CPUManagerPolicyBetaOptions CPUManagerPolicyOptions
      CRDValidationRatcheting CSIMigrationPortworx CSIVolumeHealth CloudControllerManagerWebhook
      CloudDualStackNodeIPs ClusterTrustBundle ClusterTrustBundleProjection ComponentSLIs
      ConcurrentWatchObjectDecode ConsistentListFromCache ContainerCheckpoint ContextualLogging
      CoordinatedLeaderElection CronJobsScheduledAnnotation CrossNamespaceVolumeDataSource
      CustomCPUCFSQuotaPeriod CustomResourceFieldSelectors DRAControlPlaneController
      DevicePluginCDIDevices DisableAllocatorDualWrite DisableCloudProviders DisableKubeletCloudCredentialProviders
      DisableNodeKubeProxyVersion DynamicResourceAllocation EfficientWatchResumption
      ElasticIndexedJob EventedPLEG ExecProbeTimeout GracefulNodeShutdown GracefulNodeShutdownBasedOnPodPriority
      HPAContainerMetrics HPAScaleToZero HonorPVReclaimPolicy ImageMaximumGCAge ImageVolume
      InPlacePodVerticalScaling InTreePluginPortworxUnregister InformerResourceVersion
      JobBackoffLimitPerIndex JobManagedBy JobPodFailurePolicy JobPodReplacementPolicy
      JobSuccessPolicy KMSv1 KMSv2 KMSv2KDF KubeProxyDrainingTerminatingNodes KubeletCgroupDriverFromCRI
      KubeletInUserNamespace KubeletPodResourcesDynamicResources KubeletPodResourcesGet
      KubeletSeparateDiskGC KubeletTracing LegacyServiceAccountTokenCleanUp LoadBalancerIPMode
      LocalStorageCapacityIsolationFSQuotaMonitoring LogarithmicScaleDown LoggingAlphaOptions
      LoggingBetaOptions MatchLabelKeysInPodAffinity MatchLabelKeysInPodTopologySpread
      MaxUnavailableStatefulSet MemoryManager MemoryQoS MinDomainsInPodTopologySpread
      MultiCIDRServiceAllocator MutatingAdmissionPolicy NFTablesProxyMode NewVolumeManagerReconstruction
      NodeInclusionPolicyInPodTopologySpread NodeLogQuery NodeOutOfServiceVolumeDetach
      NodeSwap OpenAPIEnums PDBUnhealthyPodEvictionPolicy PersistentVolumeLastPhaseTransitionTime
      PodAndContainerStatsFromCRI PodDeletionCost PodDisruptionConditions PodHostIPs
      PodIndexLabel PodLifecycleSleepAction PodReadyToStartContainersCondition PodSchedulingReadiness
      PortForwardWebsockets ProcMountType QOSReserved RecoverVolumeExpansionFailure
      RecursiveReadOnlyMounts RelaxedEnvironmentVariableValidation ReloadKubeletServerCertificateFile
      RemainingItemCount ResilientWatchCacheInitialization ResourceHealthStatus RetryGenerateName
      RotateKubeletServerCertificate RuntimeClassInImageCriApi SELinuxMount SELinuxMountReadWriteOncePod
      SchedulerQueueingHints SeparateCacheWatchRPC SeparateTaintEvictionController
      ServerSideApply ServerSideFieldValidation ServiceAccountTokenJTI ServiceAccountTokenNodeBinding
      ServiceAccountTokenNodeBindingValidation ServiceAccountTokenPodNodeInfo ServiceTrafficDistribution
      SidecarContainers SizeMemoryBackedVolumes StableLoadBalancerNodeSet StatefulSetAutoDeletePVC
      StatefulSetStartOrdinal StorageNamespaceIndex StorageVersionAPI StorageVersionHash
      StorageVersionMigrator StrictCostEnforcementForVAP StrictCostEnforcementForWebhooks
      StructuredAuthenticationConfiguration StructuredAuthorizationConfiguration SupplementalGroupsPolicy
      TopologyAwareHints TopologyManagerPolicyAlphaOptions TopologyManagerPolicyBetaOptions
      TopologyManagerPolicyOptions TranslateStreamCloseWebsocketRequests UnauthenticatedHTTP2DOSMitigation
      UnknownVersionInteroperabilityProxy UserNamespacesPodSecurityStandards UserNamespacesSupport
      ValidatingAdmissionPolicy VolumeAttributesClass VolumeCapacityPriority WatchBookmark
      WatchCacheInitializationPostStartHook WatchFromStorageWithoutResourceVersion
      WatchList WatchListClient WinDSR WinOverlay WindowsHostNetwork ZeroLimitedNominalConcurrencyShares
    lockedOn: APIListChunking AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint
      AppArmor AppArmorFields CPUManager CloudDualStackNodeIPs DevicePluginCDIDevices
      DisableCloudProviders DisableKubeletCloudCredentialProviders EfficientWatchResumption
      ElasticIndexedJob HPAContainerMetrics JobPodFailurePolicy KMSv2 KMSv2KDF KubeProxyDrainingTerminatingNodes
      LegacyServiceAccountTokenCleanUp LogarithmicScaleDown MinDomainsInPodTopologySpread
      NewVolumeManagerReconstruction NodeOutOfServiceVolumeDetach PDBUnhealthyPodEvictionPolicy
      PersistentVolumeLastPhaseTransitionTime PodDisruptionConditions PodHostIPs PodSchedulingReadiness
      RemainingItemCount ServerSideApply ServerSideFieldValidation StableLoadBalancerNodeSet
      StatefulSetStartOrdinal ValidatingAdmissionPolicy WatchBookmark ZeroLimitedNominalConcurrencyShares
  kube-scheduler:
    flags: allow-metric-labels allow-metric-labels-manifest authentication-kubeconfig
      authentication-skip-lookup authentication-token-webhook-cache-ttl authentication-tolerate-lookup-failure
      authorization-always-allow-paths authorization-kubeconfig authorization-webhook-cache-authorized-ttl
      authorization-webhook-cache-unauthorized-ttl bind-address cert-dir client-ca-file
      config contention-profiling disable-http2-serving disabled-metrics emulated-version
      feature-gates help http2-max-streams-per-connection kube-api-burst kube-api-content-type
      kube-api-qps kubeconfig leader-elect leader-elect-lease-duration leader-elect-renew-deadline
      leader-elect-resource-lock leader-elect-resource-name leader-elect-resource-namespace
      leader-elect-retry-period log-flush-frequency log-json-info-buffer-size log-json-split-stream
      log-text-info-buffer-size log-text-split-stream logging-format master permit-address-sharing
      permit-port-sharing pod-max-in-unschedulable-pods-duration profiling requestheader-allowed-names
      requestheader-client-ca-file requestheader-extra-headers-prefix requestheader-group-headers
      requestheader-username-headers secure-port show-hidden-metrics-for-version tls-cert-file
      tls-cipher-suites tls-min-version tls-private-key-file tls-sni-cert-key v version
      vmodule write-config-to
    gates: APIListChunking APIResponseCompression APIServerIdentity APIServerTracing
      APIServingWithRoutine AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint
      AllAlpha AllBeta AllowDNSOnlyNodeCSR AllowInsecureKubeletCertificateSigningRequests
      AllowServiceLBStatusOnNonLB AnonymousAuthConfigurableEndpoints AnyVolumeDataSource
      AppArmor AppArmorFields AuthorizeNodeWithSelectors AuthorizeWithSelectors CPUManager
      CPUManagerPolicyAlphaOptions CPUManagerPolicyBetaOptions CPUManagerPolicyOptions
      CRDValidationRatcheting CSIMigrationPortworx CSIVolumeHealth CloudControllerManagerWebhook
      CloudDualStackNodeIPs ClusterTrustBundle ClusterTrustBundleProjection ComponentSLIs
      ConcurrentWatchObjectDecode ConsistentListFromCache ContainerCheckpoint ContextualLogging
      CoordinatedLeaderElection CronJobsScheduledAnnotation CrossNamespaceVolumeDataSource
      CustomCPUCFSQuotaPeriod CustomResourceFieldSelectors DRAControlPlaneController
      DevicePluginCDIDevices DisableAllocatorDualWrite DisableCloudProviders DisableKubeletCloudCredentialProviders
      DisableNodeKubeProxyVersion DynamicResourceAllocation EfficientWatchResumption
      ElasticIndexedJob EventedPLEG ExecProbeTimeout GracefulNodeShutdown GracefulNodeShutdownBasedOnPodPriority
      HPAContainerMetrics HPAScaleToZero HonorPVReclaimPolicy ImageMaximumGCAge ImageVolume
      InPlacePodVerticalScaling InTreePluginPortworxUnregister InformerResourceVersion
      JobBackoffLimitPerIndex JobManagedBy JobPodFailurePolicy JobPodReplacementPolicy
      JobSuccessPolicy KMSv1 KMSv2 KMSv2KDF KubeProxyDrainingTerminatingNodes KubeletCgroupDriverFromCRI
      KubeletInUserNamespace KubeletPodResourcesDynamicResources KubeletPodResourcesGet
      KubeletSeparateDiskGC KubeletTracing LegacyServiceAccountTokenCleanUp LoadBalancerIPMode
      LocalStorageCapacityIsolationFSQuotaMonitoring LogarithmicScaleDown LoggingAlphaOptions
      LoggingBetaOptions MatchLabelKeysInPodAffinity MatchLabelKeysInPodTopologySpread
      MaxUnavailableStatefulSet MemoryManager MemoryQoS MinDomainsInPodTopologySpread
      MultiCIDRServiceAllocator MutatingAdmissionPolicy NFTablesProxyMode NewVolumeManagerReconstruction
      NodeInclusionPolicyInPodTopologySpread NodeLogQuery NodeOutOfServiceVolumeDetach
      NodeSwap OpenAPIEnums PDBUnhealthyPodEvictionPolicy PersistentVolumeLastPhaseTransitionTime
      PodAndContainerStatsFromCRI PodDeletionCost PodDisruptionConditions PodHostIPs
      PodIndexLabel PodLifecycleSleepAction PodReadyToStartContainersCondition PodSchedulingReadiness
      PortForwardWebsockets ProcMountType QOSReserved RecoverVolumeExpansionFailure
      RecursiveReadOnlyMounts RelaxedEnvironmentVariableValidation ReloadKubeletServerCertificateFile
      RemainingItemCount ResilientWatchCacheInitialization ResourceHealthStatus RetryGenerateName
      RotateKubeletServerCertificate RuntimeClassInImageCriApi SELinuxMount SELinuxMountReadWriteOncePod
      SchedulerQueueingHints SeparateCacheWatchRPC SeparateTaintEvictionController
      ServerSideApply ServerSideFieldValidation ServiceAccountTokenJTI ServiceAccountTokenNodeBinding
      ServiceAccountTokenNodeBindingValidation ServiceAccountTokenPodNodeInfo ServiceTrafficDistribution
      SidecarContainers SizeMemoryBackedVolumes StableLoadBalancerNodeSet StatefulSetAutoDeletePVC
      StatefulSetStartOrdinal StorageNamespaceIndex StorageVersionAPI StorageVersionHash
      StorageVersionMigrator StrictCostEnforcementForVAP StrictCostEnforcementForWebhooks
      StructuredAuthenticationConfiguration StructuredAuthorizationConfiguration SupplementalGroupsPolicy
      TopologyAwareHints TopologyManagerPolicyAlphaOptions TopologyManagerPolicyBetaOptions
      TopologyManagerPolicyOptions TranslateStreamCloseWebsocketRequests UnauthenticatedHTTP2DOSMitigation
      UnknownVersionInteroperabilityProxy UserNamespacesPodSecurityStandards UserNamespacesSupport
      ValidatingAdmissionPolicy VolumeAttributesClass VolumeCapacityPriority WatchBookmark
      WatchCacheInitializationPostStartHook WatchFromStorageWithoutResourceVersion
      WatchList WatchListClient WinDSR WinOverlay WindowsHostNetwork ZeroLimitedNominalConcurrencyShares
    lockedOn: APIListChunking AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint
      AppArmor AppArmorFields CPUManager CloudDualStackNodeIPs DevicePluginCDIDevices
      DisableCloudProviders DisableKubeletCloudCredentialProviders EfficientWatchResumption
      ElasticIndexedJob HPAContainerMetrics JobPodFailurePolicy KMSv2 KMSv2KDF KubeProxyDrainingTerminatingNodes
      LegacyServiceAccountTokenCleanUp LogarithmicScaleDown MinDomainsInPodTopologySpread
      NewVolumeManagerReconstruction NodeOutOfServiceVolumeDetach PDBUnhealthyPodEvictionPolicy
      PersistentVolumeLastPhaseTransitionTime PodDisruptionConditions PodHostIPs PodSchedulingReadiness
      RemainingItemCount ServerSideApply ServerSideFieldValidation StableLoadBalancerNodeSet
      StatefulSetStartOrdinal ValidatingAdmissionPolicy WatchBookmark ZeroLimitedNominalConcurrencyShares
kubeadm:
  configDropsModes: true
  gates: ControlPlaneKubeletLocalMode EtcdLearnerMode PublicKeysECDSA RootlessControlPlane
    WaitForAllControlPlaneComponents
  manifests:
    etcd: |
      apiVersion: v1
      kind: Pod
      metadata:
        annotations:
          kubeadm.kubernetes.io/etcd.advertise-client-urls: https://192.0.2.77:2379
        creationTimestamp: null
        labels:
          component: etcd
          tier: control-plane
        name: etcd
        namespace: kube-system
      spec:
        containers:
        - command:
          - etcd
          - --advertise-client-urls=https://192.0.2.77:2379
          - --cert-file=/etc/reference-certificates/etcd/server.crt
          - --client-cert-auth=true
          - --data-dir=/var/lib/reference-etcd
          - --experimental-initial-corrupt-check=true
          - --experimental-watch-progress-notify-interval=5s
          - --initial-advertise-peer-urls=https://192.0.2.77:2380
          - --initial-cluster=reference-node=https://192.0.2.77:2380
          - --key-file=/etc/reference-certificates/etcd/server.key
          - --listen-client-urls=https://127.0.0.1:2379,https://192.0.2.77:2379
          - --listen-metrics-urls=http://127.0.0.1:2381
          - --listen-peer-urls=https://192.0.2.77:2380
          - --name=reference-node
          - --peer-cert-file=/etc/reference-certificates/etcd/peer.crt
          - --peer-client-cert-auth=true
          - --peer-key-file=/etc/reference-certificates/etcd/peer.key
          - --peer-trusted-ca-file=/etc/reference-certificates/etcd/ca.crt
          - --snapshot-count=10000
          - --trusted-ca-file=/etc/reference-certificates/etcd/ca.crt
          image: registry.k8s.io/etcd:3.5.15-0
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 8
            httpGet:
              host: 127.0.0.1
              path: /livez
              port: 2381
              scheme: HTTP
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          name: etcd
          readinessProbe:
            failureThreshold: 3
            httpGet:
              host: 127.0.0.1
              path: /readyz
              port: 2381
              scheme: HTTP
            periodSeconds: 1
            timeoutSeconds: 15
          resources:
            requests:
              cpu: 100m
              memory: 100Mi
          startupProbe:
            failureThreshold: 24
            httpGet:
              host: 127.0.0.1
              path: /readyz
              port: 2381
              scheme: HTTP
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          volumeMounts:
          - mountPath: /var/lib/reference-etcd
            name: etcd-data
          - mountPath: /etc/reference-certificates/etcd
            name: etcd-certs
        hostNetwork: true
        priority: 2000001000
        priorityClassName: system-node-critical
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        volumes:
        - hostPath:
            path: /etc/reference-certificates/etcd
            type: DirectoryOrCreate
          name: etcd-certs
        - hostPath:
            path: /var/lib/reference-etcd
            type: DirectoryOrCreate
          name: etcd-data
      status: {}
    kube-apiserver: |
      apiVersion: v1
      kind: Pod
      metadata:
        annotations:
          kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: 192.0.2.77:16443
        creationTimestamp: null
        labels:
          component: kube-apiserver
          tier: control-plane
        name: kube-apiserver
        namespace: kube-system
      spec:
        containers:
        - command:
          - kube-apiserver
          - --advertise-address=192.0.2.77
          - --allow-privileged=true
          - --authorization-mode=Node,RBAC
          - --client-ca-file=/etc/reference-certificates/ca.crt
          - --enable-admission-plugins=NodeRestriction
          - --enable-bootstrap-token-auth=true
          - --etcd-cafile=/etc/reference-certificates/etcd/ca.crt
          - --etcd-certfile=/etc/reference-certificates/apiserver-etcd-client.crt
          - --etcd-keyfile=/etc/reference-certificates/apiserver-etcd-client.key
          - --etcd-servers=https://127.0.0.1:2379
          - --kubelet-client-certificate=/etc/reference-certificates/apiserver-kubelet-client.crt
          - --kubelet-client-key=/etc/reference-certificates/apiserver-kubelet-client.key
          - --kubelet-preferred-address-types=InternalIP,ExternalIP,Hostname
          - --proxy-client-cert-file=/etc/reference-certificates/front-proxy-client.crt
          - --proxy-client-key-file=/etc/reference-certificates/front-proxy-client.key
          - --requestheader-allowed-names=front-proxy-client
          - --requestheader-client-ca-file=/etc/reference-certificates/front-proxy-ca.crt
          - --requestheader-extra-headers-prefix=X-Remote-Extra-
          - --requestheader-group-headers=X-Remote-Group
          - --requestheader-username-headers=X-Remote-User
          - --secure-port=16443
          - --service-account-issuer=https://kubernetes.default.svc.reference.domain
          - --service-account-key-file=/etc/reference-certificates/sa.pub
          - --service-account-signing-key-file=/etc/reference-certificates/sa.key
          - --service-cluster-ip-range=198.19.0.0/16
          - --tls-cert-file=/etc/reference-certificates/apiserver.crt
          - --tls-private-key-file=/etc/reference-certificates/apiserver.key
          image: registry.k8s.io/kube-apiserver:v1.31.4
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 8
            httpGet:
              host: 192.0.2.77
              path: /livez
              port: 16443
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          name: kube-apiserver
          readinessProbe:
            failureThreshold: 3
            httpGet:
              host: 192.0.2.77
              path: /readyz
              port: 16443
              scheme: HTTPS
            periodSeconds: 1
            timeoutSeconds: 15
          resources:
            requests:
              cpu: 250m
          startupProbe:
            failureThreshold: 24
            httpGet:
              host: 192.0.2.77
              path: /livez
              port: 16443
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          volumeMounts:
          - mountPath: /etc/ssl/certs
            name: ca-certs
            readOnly: true
          - mountPath: /etc/ca-certificates
            name: etc-ca-certificates
            readOnly: true
          - mountPath: /etc/pki/ca-trust
            name: etc-pki-ca-trust
            readOnly: true
          - mountPath: /etc/pki/tls/certs
            name: etc-pki-tls-certs
            readOnly: true
          - mountPath: /etc/reference-certificates
            name: k8s-certs
            readOnly: true
          - mountPath: /usr/local/share/ca-certificates
            name: usr-local-share-ca-certificates
            readOnly: true
          - mountPath: /usr/share/ca-certificates
            name: usr-share-ca-certificates
            readOnly: true
        hostNetwork: true
        priority: 2000001000
        priorityClassName: system-node-critical
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        volumes:
        - hostPath:
            path: /etc/ssl/certs
            type: DirectoryOrCreate
          name: ca-certs
        - hostPath:
            path: /etc/ca-certificates
            type: DirectoryOrCreate
          name: etc-ca-certificates
        - hostPath:
            path: /etc/pki/ca-trust
            type: DirectoryOrCreate
          name: etc-pki-ca-trust
        - hostPath:
            path: /etc/pki/tls/certs
            type: DirectoryOrCreate
          name: etc-pki-tls-certs
        - hostPath:
            path: /etc/reference-certificates
            type: DirectoryOrCreate
          name: k8s-certs
        - hostPath:
            path: /usr/local/share/ca-certificates
            type: DirectoryOrCreate
          name: usr-local-share-ca-certificates
        - hostPath:
            path: /usr/share/ca-certificates
            type: DirectoryOrCreate
          name: usr-share-ca-certificates
      status: {}
    kube-controller-manager: |
      apiVersion: v1
      kind: Pod
      metadata:
        creationTimestamp: null
        labels:
          component: kube-controller-manager
          tier: control-plane
        name: kube-controller-manager
        namespace: kube-system
      spec:
        containers:
        - command:
          - kube-controller-manager
          - --allocate-node-cidrs=true
          - --authentication-kubeconfig=/etc/kubernetes/controller-manager.conf
          - --authorization-kubeconfig=/etc/kubernetes/controller-manager.conf
          - --bind-address=127.0.0.1
          - --client-ca-file=/etc/reference-certificates/ca.crt
          - --cluster-cidr=198.18.0.0/16
          - --cluster-name=reference-cluster
          - --cluster-signing-cert-file=/etc/reference-certificates/ca.crt
          - --cluster-signing-key-file=/etc/reference-certificates/ca.key
          - --controllers=*,bootstrapsigner,tokencleaner
          - --kubeconfig=/etc/kubernetes/controller-manager.conf
          - --leader-elect=true
          - --requestheader-client-ca-file=/etc/reference-certificates/front-proxy-ca.crt
          - --root-ca-file=/etc/reference-certificates/ca.crt
          - --service-account-private-key-file=/etc/reference-certificates/sa.key
          - --service-cluster-ip-range=198.19.0.0/16
          - --use-service-account-credentials=true
          image: registry.k8s.io/kube-controller-manager:v1.31.4
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 8
            httpGet:
              host: 127.0.0.1
              path: /healthz
              port: 10257
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          name: kube-controller-manager
          resources:
            requests:
              cpu: 200m
          startupProbe:
            failureThreshold: 24
            httpGet:
              host: 127.0.0.1
              path: /healthz
              port: 10257
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          volumeMounts:
          - mountPath: /etc/ssl/certs
            name: ca-certs
            readOnly: true
          - mountPath: /etc/ca-certificates
            name: etc-ca-certificates
            readOnly: true
          - mountPath: /etc/pki/ca-trust
            name: etc-pki-ca-trust
            readOnly: true
          - mountPath: /etc/pki/tls/certs
            name: etc-pki-tls-certs
            readOnly: true
          - mountPath: /usr/libexec/kubernetes/kubelet-plugins/volume/exec
            name: flexvolume-dir
          - mountPath: /etc/reference-certificates
            name: k8s-certs
            readOnly: true
          - mountPath: /etc/kubernetes/controller-manager.conf
            name: kubeconfig
            readOnly: true
          - mountPath: /usr/local/share/ca-certificates
            name: usr-local-share-ca-certificates
            readOnly: true
          - mountPath: /usr/share/ca-certificates
            name: usr-share-ca-certificates
            readOnly: true
        hostNetwork: true
        priority: 2000001000
        priorityClassName: system-node-critical
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        volumes:
        - hostPath:
            path: /etc/ssl/certs
            type: DirectoryOrCreate
          name: ca-certs
        - hostPath:
            path: /etc/ca-certificates
            type: DirectoryOrCreate
          name: etc-ca-certificates
        - hostPath:
            path: /etc/pki/ca-trust
            type: DirectoryOrCreate
          name: etc-pki-ca-trust
        - hostPath:
            path: /etc/pki/tls/certs
            type: DirectoryOrCreate
          name: etc-pki-tls-certs
        - hostPath:
            path: /usr/libexec/kubernetes/kubelet-plugins/volume/exec
            type: DirectoryOrCreate
          name: flexvolume-dir
        - hostPath:
            path: /etc/reference-certificates
            type: DirectoryOrCreate
          name: k8s-certs
        - hostPath:
            path: /etc/kubernetes/controller-manager.conf
            type: FileOrCreate
          name: kubeconfig
        - hostPath:
            path: /usr/local/share/ca-certificates
            type: DirectoryOrCreate
          name: usr-local-share-ca-certificates
        - hostPath:
            path: /usr/share/ca-certificates
            type: DirectoryOrCreate
          name: usr-share-ca-certificates
      status: {}
    kube-scheduler: |
      apiVersion: v1
      kind: Pod
      metadata:
        creationTimestamp: null
        labels:
          component: kube-scheduler
          tier: control-plane
        name: kube-scheduler
        namespace: kube-system
      spec:
        containers:
        - command:
          - kube-scheduler
          - --authentication-kubeconfig=/etc/kubernetes/scheduler.conf
          - --authorization-kubeconfig=/etc/kubernetes/scheduler.conf
          - --bind-address=127.0.0.1
          - --kubeconfig=/etc/kubernetes/scheduler.conf
          - --leader-elect=true
          image: registry.k8s.io/kube-scheduler:v1.31.4
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 8
            httpGet:
              host: 127.0.0.1
              path: /healthz
              port: 10259
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          name: kube-scheduler
          resources:
            requests:
              cpu: 100m
          startupProbe:
            failureThreshold: 24
            httpGet:
              host: 127.0.0.1
              path: /healthz
              port: 10259
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          volumeMounts:
          - mountPath: /etc/kubernetes/scheduler.conf
            name: kubeconfig
            readOnly: true
        hostNetwork: true
        priority: 2000001000
        priorityClassName: system-node-critical
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        volumes:
        - hostPath:
            path: /etc/kubernetes/scheduler.conf
            type: FileOrCreate
          name: kubeconfig
      status: {}
  reads: v1beta3 v1beta4
  writes: v1beta4
