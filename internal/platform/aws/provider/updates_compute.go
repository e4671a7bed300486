package provider

import (
	"regexp"
	"slices"
	"strings"

	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
)

// instanceStoreFamilies can boot from an instance store. No later family can, so the list does not grow.
var instanceStoreFamilies = strings.Fields("c1 c3 cc1 cc2 cg1 cr1 d2 g2 hi1 hs1 i2 m1 m2 m3 r3 x1")

// armFamily matches the families with Graviton's "g" after their generation, the first Graviton, and Apple's chips.
var armFamily = regexp.MustCompile(`^(a1$|[a-z]+[0-9]+g|mac2|mac-m|p6e-gb)`)

func family(instanceType string) string {
	name, _, _ := strings.Cut(strings.ToLower(instanceType), ".")
	return name
}

// IsEBSOnly reports whether the instances of a type can only boot from an EBS volume.
func IsEBSOnly(instanceType string) bool {
	return !slices.Contains(instanceStoreFamilies, family(instanceType))
}

// bootsFromEBS holds for an instance whose root disk is an EBS volume. That is up to the image, which the files do not
// describe, so it is never No. But most families take no other image, and a mapping of the root device tells too.
var bootsFromEBS = edit.AnyOf(
	edit.Was(rule.Satisfies("/InstanceType", IsEBSOnly)),
	edit.Was(rule.Any(rule.ItemsWhere("/BlockDeviceMappings",
		rule.All(rule.Is("DeviceName", "/dev/xvda", "/dev/sda1"), rule.Given("Ebs"))))),
	edit.Perhaps,
)

var changesArchitecture = edit.Texts(func(before, after string) bool {
	return armFamily.MatchString(family(before)) != armFamily.MatchString(family(after))
})

// computeUpdates is for instances, and for what runs containers and functions.
func computeUpdates() updateTable {
	onFargate := edit.Now(edit.OneOf("/ComputeResources/Type", "FARGATE", "FARGATE_SPOT"))
	return updateTable{
		"AWS::EC2::Instance": {
			// Reference. An image runs on one architecture, and another image would replace the instance.
			edit.On("UserData", edit.InPlace.When(bootsFromEBS)),
			edit.On("InstanceType",
				edit.Undecided.When(edit.Not(bootsFromEBS)),
				edit.Refused("cannot move to another processor architecture with the same image").When(changesArchitecture).
					AvoidedBy("change ImageId as well, which replaces the instance"),
				edit.InPlace),
			edit.On("BlockDeviceMappings", edit.ReplacedAs("can only change DeleteOnTermination in place").
				At(edit.Outside("DeleteOnTermination")), edit.InPlace),
			// Guide of 2018: only outside a VPC did this replace, and no instance is there any more.
			edit.On("SecurityGroupIds", edit.InPlace),
		},
		// Guide of 2023, on UpdatePolicy. Without that policy the group stays, and at most rolls its instances.
		"AWS::AutoScaling::AutoScalingGroup": {
			edit.On("LaunchConfigurationName LaunchTemplate MixedInstancesPolicy VPCZoneIdentifier",
				edit.ReplacedAs("replaces the group under the AutoScalingReplacingUpdate policy").
					When(policyIsOn("AutoScalingReplacingUpdate", "WillReplace")),
				edit.InPlace),
		},
		// Reference.
		"AWS::Batch::ComputeEnvironment": {
			edit.On("ComputeResources/ScalingPolicy", edit.InPlace),
			edit.On(within("ComputeResources", "AllocationStrategy BidPercentage Ec2Configuration Ec2KeyPair ImageId "+
				"InstanceRole InstanceTypes LaunchTemplate PlacementGroup SecurityGroupIds Subnets Tags Type"),
				edit.Undecided.When(onFargate,
					edit.Not(edit.Was(edit.OneOf("/ComputeResources/Type", "FARGATE", "FARGATE_SPOT")))),
				edit.InPlace.When(edit.AnyOf(onFargate, edit.Now(edit.OneOf("/ReplaceComputeEnvironment", "false")))),
				edit.ReplacedAs("is only updated in place while ReplaceComputeEnvironment is false").
					AvoidedBy("set ReplaceComputeEnvironment: false in an earlier deployment")),
		},
		// UpdateService lacks the launch type, but moves a service to a capacity provider.
		"AWS::ECS::Service": {
			edit.On("LaunchType", edit.Replaced.When(edit.StaysSet),
				edit.InPlace.When(edit.IsRemoved, edit.Now(rule.Filled("/CapacityProviderStrategy")))),
		},
		"AWS::EKS::Cluster": {
			// Kubernetes upgrades one minor version at a time. UpdateClusterVersion can roll back the last upgrade.
			edit.On("Version",
				edit.Refused("can move only one minor version in an update").
					When(edit.MinorVersionMoves(func(step int) bool { return step > 1 || step < -1 })).
					AvoidedBy("deploy each version in turn"),
				edit.Caution("can only go back soon after an upgrade").
					When(edit.MinorVersionMoves(func(step int) bool { return step == -1 }))),
			// Reference.
			edit.On("ComputeConfig/NodeRoleArn", edit.Fixed.When(edit.StaysSet)),
		},
		// Reference. UpdateNodegroupVersion takes the launch template along.
		"AWS::EKS::Nodegroup": {
			edit.On("Version ReleaseVersion", edit.Refused("cannot change in the same update as other properties").
				When(edit.IsSet, edit.OthersChange("Version", "ReleaseVersion", "LaunchTemplate", "ForceUpdateEnabled",
					"Tags")).
				AvoidedBy("deploy the version by itself")),
		},
		// UpdateFunctionConfiguration edits it. Users report that it neither adds nor removes it.
		"AWS::Lambda::Function": {
			edit.On("DurableConfig", edit.InPlace.When(edit.StaysSet),
				edit.ReplacedAs("cannot be added or removed in place")),
		},
		// Guide of 2023. The CDK's model agrees.
		"AWS::EMR::Cluster": {
			edit.On(within("Instances", "TerminationProtected UnhealthyNodeReplacement"), edit.InPlace),
			edit.On(within("Instances",
				"AdditionalMasterSecurityGroups AdditionalSlaveSecurityGroups Ec2KeyName Ec2SubnetId "+
					"Ec2SubnetIds EmrManagedMasterSecurityGroup EmrManagedSlaveSecurityGroup HadoopVersion "+
					"KeepJobFlowAliveWhenNoSteps Placement ServiceAccessSecurityGroup"), edit.Replaced),
			edit.On(within("Instances", "CoreInstanceGroup MasterInstanceGroup"),
				edit.Replaced.At(edit.Outside("InstanceCount", "AutoScalingPolicy")), edit.InPlace),
			edit.On(within("Instances", "CoreInstanceFleet MasterInstanceFleet"),
				edit.InPlace.When(edit.OnlyIn("TargetOnDemandCapacity", "TargetSpotCapacity"))),
		},
		// Reference.
		"AWS::WorkSpaces::Workspace": {
			edit.On("BundleId VolumeEncryptionKey", edit.Fixed.When(edit.Differs)),
			edit.On("RootVolumeEncryptionEnabled UserVolumeEncryptionEnabled", edit.Fixed.When(edit.DiffersGiven(false)),
				edit.InPlace),
		},
		// UpdateNotebookInstance.
		"AWS::SageMaker::NotebookInstance": {edit.On("VolumeSizeInGB", edit.OnlyGrows)},
		// UpdateDomain, which takes a VPC only for a domain that has none.
		"AWS::SageMaker::Domain": {
			edit.On("VpcId", edit.InPlace.When(edit.IsAdded), edit.Replaced),
			edit.On("HomeEfsFileSystemCreation", edit.Refused("cannot be turned off again").
				When(edit.Goes("Enabled", "Disabled"))),
		},
		// UpdateMlflowTrackingServer lacks them.
		"AWS::SageMaker::MlflowTrackingServer": {edit.On("MlflowVersion RoleArn", edit.Replaced.When(edit.StaysSet))},
	}
}

// within puts some properties, separated by spaces, below a map.
func within(parent, properties string) string {
	return parent + "/" + strings.Join(strings.Fields(properties), " "+parent+"/")
}
