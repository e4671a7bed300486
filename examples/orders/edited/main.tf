variable "zone" {
  default = "eu-west-1b"
}

resource "aws_ebs_volume" "orders" {
  availability_zone = var.zone
  size              = 100
}

resource "aws_s3_bucket" "monthly_reports" {
  bucket = "shop-reports"
}
